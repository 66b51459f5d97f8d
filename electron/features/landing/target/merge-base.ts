import { Refusal } from '../../../base/refusal';
import { trackingName, type UserGit } from '../../../git';
import type { LandingContext } from '../work/context';
import { findReverted, holds, sharedHistory } from './holds';
import { findLandedPicks, withLandedPicks } from './landed-picks';
import { landedSoFar } from './landed-so-far';
import { findOnceShared, hasBeenAt } from './rewritten-push';
import type { InheritedLanding, LandedPick, LandingRow } from '../work/rows';
import type { Branch } from './target';
import { applyEdits, diffTrees, editTree, mergeTrees, reversed, type Files } from '../repository/trees';
import type { WorkingState } from '../work/working-state';

/**
 * What a session and a branch have in common. Git's merge base knows nothing of a squash, so the worktree as it was last
 * landed takes that place.
 */
export interface MergeBase {
  /** Git's own merge base. */
  fork: string;
  /** The base of a three-way merge between the worktree and the branch. */
  common: string;
  /** The session's last landing that the branch holds. */
  last: LandingRow | undefined;
  /** The landings of relatives that have added to that, each with the turns that it added. */
  through: InheritedLanding[];
  /** Those that it has reverted, whose work lands again. */
  reverted: LandingRow[];
  /** Further turns that it has from sessions that brought them over. */
  picked: LandedPick[];
}

export async function findMergeBase(
  git: UserGit,
  work: WorkingState,
  tip: string,
  context: LandingContext,
  /** A landing that counts as held, whatever the branch has left of it. */
  given?: LandingRow,
): Promise<MergeBase> {
  const { session } = context;
  const landings = await context.allLandings();
  const shared = await sharedHistory(git, tip, work.heads);
  if (!shared) throw new Refusal('The session and that branch have no history in common.');
  const { fork } = shared;
  let common = shared.tree;

  const takenOff = await findReverted(git, tip, landings);
  const { last, through } = given
    ? { last: given, through: [] }
    : await landedSoFar(
        git,
        tip,
        context,
        takenOff.map(({ landing }) => landing),
      );
  // After an update from the base, the fork itself has the landing.
  if (last && !(await holds(git, fork, last))) {
    const landed = await landedState(git, last, work);
    const then = await sharedHistory(git, tip, landed.heads);
    common = (await mergeTrees(git, then?.tree ?? common, landed.tree, common)).tree;
  }

  // A landing that the session has merged, and that was reverted only afterwards, is the session's to land again.
  for (const { head: commit, before, revert } of landings) {
    if (!revert || !(await git.isAncestor(commit, fork)) || (await git.isAncestor(revert, fork))) continue;
    if (last && (await git.isAncestor(revert, last.head))) continue;
    if (await git.isAncestor(revert, tip)) common = (await mergeTrees(git, commit, common, before)).tree;
  }
  common = await withRewritten(git, common, { fork, tip, start: session.row.baseCommit });
  const reverted: LandingRow[] = [];
  for (const { landing, edits } of takenOff) {
    const { tree: without } = await applyEdits(git, common, reversed(edits));
    const wasNotCounted = landing.sessionId !== session.row.id && landing.at > (last?.at ?? 0);
    // Otherwise the session has taken that work out too.
    if (wasNotCounted || without !== (await git.treeOf(common))) reverted.push(landing);
    common = without;
  }
  const picks = findLandedPicks(context).filter(({ turn }) => !last?.turns.includes(turn));
  const { common: whole, picked } = await withLandedPicks(git, picks, { common, fork, tip, work: work.tree });
  return { fork, common: await withHookEdits(git, whole, work, tip, landings), last, through, reverted, picked };
}

/** The same for the session's own branch on a remote. What either side has dropped since they last agreed stays dropped. */
export async function findPushedBase(context: LandingContext, git: UserGit, work: WorkingState, pushed: Branch) {
  const found = await findMergeBase(git, work, pushed.tip, context);
  const once = await findOnceShared(context, pushed, work.heads, found.fork);
  const last = context.landings.findLast((one) => one.pushed && trackingName(one.pushed) === pushed.name);
  // A later push that the session's branch did not follow is known by its landing.
  if (!once || (last && last.head !== once && (await git.isAncestor(once, last.head)))) {
    if (!last || found.last?.head === last.head || !(await hasBeenAt(context, pushed, last)))
      return { ...found, once: null, lost: 0 };
    const lost = await git.countCommits(last.head, [pushed.tip]);
    return { ...(await findMergeBase(git, work, pushed.tip, context, last)), once: null, lost };
  }
  const lost = await git.countCommits(once, [pushed.tip]);
  return { ...found, common: once, once, last, through: [], reverted: [], picked: [], lost };
}

/** A session whose branch went on from what it pushed also shares what it has since pulled or pushed by hand. */
async function landedState(git: UserGit, landing: LandingRow, work: WorkingState) {
  const shared = landing.pushed && (await sharedHistory(git, landing.merged?.head ?? landing.head, work.heads));
  return shared && (await git.isAncestor(landing.head, shared.fork))
    ? { tree: shared.tree, heads: [shared.fork] }
    : landing;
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
