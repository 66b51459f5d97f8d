// Anybody may run `git push` on a branch that has been pushed, so Turnwise's own commits must stay out of its reach.
import { isPushed, trackingRef, upstreamOf, type UserGit } from '../git';

/** For `rev-list --ignore-missing`: a base here and on the remotes. Its bare name could look like an option. */
export const refsOfBase = (base: string | null) =>
  base ? [`refs/heads/${base}`, `refs/remotes/${base}`, `--remotes=*/${base}`] : [];

/** Whether a branch is on a remote, under its own name or another. It began at `start`. */
export async function isPublished(git: UserGit, branch: string, base: string | null, start: string): Promise<boolean> {
  if (await isPushed(git, branch)) return true;
  // A branch that was made from `origin/main` follows that.
  const upstream = await upstreamOf(git, branch);
  if (upstream && base !== upstream.branch && !base?.endsWith(`/${upstream.branch}`)) return true;

  // `git push origin HEAD:other` leaves no sign but a remote branch with one of the session's own commits.
  const ofBase = base && (await upstreamOf(git, base));
  const bases = [start, ...refsOfBase(base), ...(ofBase ? [trackingRef(ofBase)] : [])];
  const countOwn = (...others: string[]) =>
    git.text([
      'rev-list',
      '--count',
      '--first-parent',
      '--ignore-missing',
      `refs/heads/${branch}`,
      '--not',
      ...bases,
      ...others,
      '--',
    ]);
  return (await countOwn()) !== (await countOwn('--remotes'));
}
