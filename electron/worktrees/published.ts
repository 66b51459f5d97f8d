// Anybody may run `git push` on a branch that has been pushed, so Turnwise's own commits must stay out of its reach.
import { isPushed, trackingRef, upstreamOf, type UserGit } from '../git';

/** No remote has this name, so a plain `git push` fails and prints it. */
const NO_REMOTE = 'saved-work--resume-the-session-or-name-a-remote';

const pushRemoteKey = (branch: string) => `branch.${branch}.pushRemote`;

/** Whether the branch that is checked out is on a remote, under its own name or another. It began at `start`. */
export async function isPublished(git: UserGit, branch: string, base: string | null, start: string): Promise<boolean> {
  if (await isPushed(git, branch)) return true;
  // A branch that was made from `origin/main` follows that.
  const upstream = await upstreamOf(git, branch);
  if (upstream && base !== upstream.branch && !base?.endsWith(`/${upstream.branch}`)) return true;

  // `git push origin HEAD:other` leaves no sign but a remote branch with one of the session's own commits.
  const ofBase = base && (await upstreamOf(git, base));
  const bases = [start, ...(base ? [base, `--remotes=*/${base}`] : []), ...(ofBase ? [trackingRef(ofBase)] : [])];
  const countOwn = (...others: string[]) =>
    git.text(['rev-list', '--count', '--first-parent', '--ignore-missing', 'HEAD', '--not', ...bases, ...others, '--']);
  return (await countOwn()) !== (await countOwn('--remotes'));
}

/** Git goes by the last value, so the user's own stays in place. */
export async function blockPlainPush(git: UserGit, branch: string): Promise<void> {
  await allowPlainPush(git, branch);
  await git.run(['config', '--add', pushRemoteKey(branch), NO_REMOTE]);
}

/** Says whether it was blocked. */
export async function allowPlainPush(git: UserGit, branch: string): Promise<boolean> {
  if (!(await pushRemotesOf(git, branch)).includes(NO_REMOTE)) return false;
  await git.run(['config', '--unset-all', pushRemoteKey(branch), NO_REMOTE]);
  return true;
}

/** The one that counts comes first. */
export const pushRemotesOf = async (git: UserGit, branch: string) =>
  (await git.lines(['config', '--get-all', pushRemoteKey(branch)], { expect: [0, 1] })).toReversed();
