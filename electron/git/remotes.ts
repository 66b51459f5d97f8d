import type { Limits } from '../process';
import type { UserGit } from './user-git';

/** A branch by the name that it has on its remote. */
export interface RemoteBranch {
  remote: string;
  branch: string;
}

/** A fetch that only freshens what is shown must not keep the user waiting for long. */
export const QUICK_FETCH_MS = 20_000;

export const trackingName = ({ remote, branch }: RemoteBranch) => `${remote}/${branch}`;
export const trackingRef = (of: RemoteBranch) => `refs/remotes/${trackingName(of)}`;

/** With `origin` first. */
export async function listRemotes(git: UserGit): Promise<string[]> {
  return (await git.lines(['remote'])).sort((a, b) => Number(b === 'origin') - Number(a === 'origin'));
}

/** Reads a name such as `origin/main`. A remote's own name can have a slash. */
export function parseRemoteBranch(remotes: string[], name: string): RemoteBranch | null {
  const [remote] = remotes.filter((one) => name.startsWith(`${one}/`)).sort((a, b) => b.length - a.length);
  return remote ? { remote, branch: name.slice(remote.length + 1) } : null;
}

/** Null also where the upstream is a local branch or a bare address. */
export async function upstreamOf(git: UserGit, local: string): Promise<RemoteBranch | null> {
  const remote = await git.config(`branch.${local}.remote`);
  const merge = remote && (await git.config(`branch.${local}.merge`));
  if (!remote || !merge?.startsWith('refs/heads/') || !(await listRemotes(git)).includes(remote)) return null;
  return { remote, branch: merge.slice('refs/heads/'.length) };
}

/** Whether any remote had a branch of this name at the last fetch or push. */
export const isPushed = async (git: UserGit, branch: string) =>
  (await git.lines(['for-each-ref', `refs/remotes/*/${branch}`])).length > 0;

/** Unlike `git branch --set-upstream-to`, this also works in a clone of a single branch. */
export async function setUpstream(git: UserGit, local: string, { remote, branch }: RemoteBranch): Promise<void> {
  await git.run(['config', `branch.${local}.remote`, remote]);
  await git.run(['config', `branch.${local}.merge`, `refs/heads/${branch}`]);
}

/**
 * Fetches the branches whose names start with `branch`, from `source` if that is not the remote's own address. A
 * pattern, unlike a name, is no error where the remote has no such branch.
 */
export async function fetchBranch(git: UserGit, of: RemoteBranch, limits?: Partial<Limits>, source = of.remote) {
  const options = ['--no-tags', '--no-prune', '--no-write-fetch-head', '--no-recurse-submodules', '--no-auto-gc'];
  await git.run(['fetch', ...options, '--', source, `+refs/heads/${of.branch}*:${trackingRef(of)}*`], limits);
}
