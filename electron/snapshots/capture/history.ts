import { ancestorsOf, listPaths, toText, type BytePath } from '../../base/byte-paths';
import type { Git } from '../../git';
import type { Position } from '../objects/snapshot';
import { findIncoming } from './incoming';

const describe = ({ branch }: Position) => (branch ? toText(branch).replace('refs/heads/', '') : 'a detached HEAD');

/** Starts the first entry in the log of a fork's branch. The names of its parent's branch follow. */
export const FORKED_FROM = 'fork: from';

/** The refs that a branch goes on from, by the entries of its log: those that it was renamed or forked from. */
export const formerNames = (log: string[]) =>
  log.flatMap((entry) =>
    entry.startsWith(`${FORKED_FROM} `)
      ? entry.split(' ').slice(2)
      : (/^Branch: renamed (\S+) to /.exec(entry)?.[1] ?? []),
  );

export async function switched(git: Git, from: Position, to: Position): Promise<boolean> {
  if (from.branch === to.branch) return false;
  if (!from.branch || !to.branch) return true;
  const log = await git.lines(['reflog', 'show', '--format=%gs', toText(to.branch), '--'], { expect: [0, 128] });
  return !formerNames(log).includes(toText(from.branch));
}

async function rewritten(git: Git, from: Position, to: Position): Promise<boolean> {
  if (!from.head || from.head === to.head) return false;
  if (!to.head) return true;
  const { code } = await git.run(['merge-base', '--is-ancestor', from.head, to.head], { expect: [0, 1, 128] });
  return code !== 0;
}

/**
 * Why taking back the changes to `paths` between `pre` and `post` could revert work that is not the session's. With
 * `own`, what came in is known to be no part of those changes, and later work stays, so rewritten history does no harm.
 */
export async function historyHazard(
  git: Git,
  { pre, post, now }: { pre: Position; post: Position; now: Position },
  paths: BytePath[],
  own?: { since?: number },
): Promise<string | undefined> {
  const spans = [[pre, post] as const, [post, now] as const];
  for (const [from, to] of spans) {
    if (await switched(git, from, to)) {
      return `This restore crosses a branch switch, from ${describe(from)} to ${describe(to)}. It could put one branch's files on the other.`;
    }
  }
  for (const [from, to] of own ? [] : spans) {
    if (await rewritten(git, from, to)) {
      return `This restore crosses rewritten history (a rebase, reset or amend) on ${describe(to)}. It could revert work that the new commits hold.`;
    }
  }
  const { files: incoming } = await findIncoming(git, pre, post, now.branch, own?.since);
  // A commit that moves a submodule names only its directory.
  const reverted = paths.filter((path) => [path, ...ancestorsOf(path)].some((one) => incoming.has(one)));
  if (reverted.length === 0) return undefined;
  return `This restore takes back changes to ${listPaths(reverted)} that came in by a pull, merge or update from the base. Landing it would revert other people's work.`;
}
