import { Refusal } from '../../base/refusal';
import type { UserGit } from '../../git';
import type { LandingContext } from './context';
import type { LandingRow } from './rows';
import { diffTrees, editTree, mergeTrees, type Files } from './trees';
import type { WorkingState } from './working-state';

/**
 * What a session and a branch have in common. Landing never moves the session's branch, so git's merge base knows
 * nothing of it, and the worktree as it was last landed takes that place.
 */
export interface MergeBase {
  /** Git's own merge base. */
  fork: string;
  /** The base of a three-way merge between the worktree and the branch. */
  common: string;
  /** The session's last landing that the branch holds. */
  last: LandingRow | undefined;
}

export async function findMergeBase(
  git: UserGit,
  work: WorkingState,
  tip: string,
  { landings, session }: Pick<LandingContext, 'landings' | 'session'>,
): Promise<MergeBase> {
  const shared = await sharedHistory(git, tip, work.heads);
  if (!shared) throw new Refusal('The session and that branch have no history in common.');
  const { fork } = shared;
  let common = shared.tree;

  const last = await lastLanding(git, tip, landings);
  // After an update from the base, the fork itself has the landing.
  if (last && !(await holds(git, fork, last))) {
    const then = await sharedHistory(git, tip, last.heads);
    common = (await mergeTrees(git, then?.tree ?? common, last.tree, common)).tree;
  }

  // A landing that the session has merged, and that was reverted only afterwards, is the session's to land again.
  for (const { head: commit, before, revert } of landings) {
    if (!revert || !(await git.isAncestor(commit, fork)) || (await git.isAncestor(revert, fork))) continue;
    if (last && (await git.isAncestor(revert, last.head))) continue;
    if (await git.isAncestor(revert, tip)) common = (await mergeTrees(git, commit, common, before)).tree;
  }
  common = await withRewritten(git, common, { fork, tip, start: session.row.baseCommit });
  return { fork, common: await withHookEdits(git, common, work, tip, landings), last };
}

/** The commits that the session began with are still common ground once the branch has reworded or rebased them. */
async function withRewritten(
  git: UserGit,
  common: string,
  { fork, tip, start }: Record<'fork' | 'tip' | 'start', string>,
) {
  const copies = await git.lines(['cherry', tip, start], { expect: [0, 128] });
  // After an update, the fork has the copies.
  if (copies.length === 0 || !(await git.isAncestor(fork, start))) return common;
  for (const commit of copies.flatMap((line) => (line.startsWith('- ') ? line.slice(2) : []))) {
    const parent = await git.resolve(`${commit}^`);
    const merged = parent && (await mergeTrees(git, parent, common, commit));
    if (merged && merged.conflicts.length === 0) common = merged.tree;
  }
  return common;
}

export async function lastLanding(git: UserGit, tip: string, landings: LandingRow[]): Promise<LandingRow | undefined> {
  for (const landing of landings.toReversed()) {
    if (!landing.undone && (await holds(git, tip, landing))) return landing;
  }
  return undefined;
}

/** The merge base of `tip` and all of `heads` that still exist. If there are several, `tree` is their merge. */
async function sharedHistory(git: UserGit, tip: string, heads: string[]) {
  const existing = await git.lines(['rev-list', '--no-walk', '--ignore-missing', ...heads, '--']);
  if (existing.length === 0) return null;
  const [fork, ...others] = await git.lines(['merge-base', '--all', tip, ...existing], { expect: [0, 1] });
  if (!fork) return null;
  let tree = fork;
  for (const other of others) {
    const [older = fork] = await git.lines(['merge-base', fork, other], { expect: [0, 1] });
    tree = (await mergeTrees(git, older, tree, other)).tree;
  }
  return { fork, tree };
}

/** Whether `commit` has a landing: as it was made, rebased, or squashed by a forge. */
export async function holds(git: UserGit, commit: string, landing: LandingRow): Promise<boolean> {
  if (!(await git.resolve(landing.tree, 'tree'))) return false;
  if (await git.isAncestor(landing.head, commit)) return true;
  const copies = await git.lines(['cherry', commit, landing.head, landing.before], { expect: [0, 128] });
  if (copies.length > 0 && copies.every((line) => line.startsWith('-'))) return true;
  const shared = await sharedHistory(git, commit, landing.heads);
  if (!shared) return false;
  const again = await mergeTrees(git, shared.tree, commit, landing.tree);
  return again.conflicts.length === 0 && again.tree === (await git.treeOf(commit));
}

/** A file that a hook reformatted as it landed is still the session's own, and must not conflict with its next edit. */
async function withHookEdits(git: UserGit, common: string, work: WorkingState, tip: string, landings: LandingRow[]) {
  const hookEdits = new Set(landings.flatMap((landing) => landing.hookEdits));
  if (hookEdits.size === 0) return common;
  const edited = new Set((await diffTrees(git, common, work.tree)).map(({ path }) => path));
  const files: Files = new Map();
  for (const { path, before, after } of await diffTrees(git, common, tip)) {
    if (edited.has(path) && hookEdits.has(`${before?.blob} ${after?.blob}`)) files.set(path, after);
  }
  return editTree(git, common, files);
}
