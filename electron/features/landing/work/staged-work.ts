import type { UserGit } from '../../../git';
import type { LandingContext } from './context';
import { findStrays, ignoredIn } from './ignored';
import { diffTrees, editTree, listTree, mergeTrees, same, type Files } from '../repository/trees';
import type { WorkingState } from './working-state';

interface Move {
  work: WorkingState;
  /** The index as a tree, or empty if it has conflicts. */
  staged: string;
  /** The commit that the branch moves to, and the worktree afterwards. */
  to: string;
  result: string;
}

/** The tree for the index once the branch has moved. What was staged stays staged. */
export async function stagedAfter(context: LandingContext, git: UserGit, { work, staged, to, result }: Move) {
  const from = work.heads[0]!;
  const { tree, conflicts } = await mergeTrees(git, from, staged || from, to);
  let index = tree;
  if (conflicts.length > 0) {
    const [ours, before, theirs, after] = await Promise.all([
      listTree(git, staged),
      listTree(git, work.tree),
      listTree(git, to),
      listTree(git, result),
    ]);
    // The worktree has settled the conflict only for a file that was staged as it stood.
    const settled: Files = new Map(
      conflicts.map((file) => [file, (same(ours.get(file), before.get(file)) ? after : theirs).get(file) ?? null]),
    );
    index = await editTree(git, tree, settled);
  }

  // An ignored file whose commit has left the branch would otherwise drop out of the session's work.
  const untracked = (await diffTrees(git, index, result)).filter(({ before }) => !before).map(({ path }) => path);
  if (untracked.length === 0) return index;
  const files = await listTree(git, result);
  const ignored = await ignoredIn(git, files, untracked);
  const strays = new Set(ignored.length > 0 ? await findStrays(context, work, to, result) : []);
  const forced = ignored.filter((file) => !strays.has(file));
  return editTree(git, index, new Map(forced.map((file) => [file, files.get(file) ?? null])));
}
