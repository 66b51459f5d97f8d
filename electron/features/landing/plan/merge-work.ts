import type { LandRequest } from '../../../../shared/landing';
import type { LandingContext } from '../work/context';
import { findMergeBase, findPushedBase } from '../target/merge-base';
import { findOutside, type Destination } from '../target/outside-commits';
import { hasOwnCommits } from '../commits/own-commits';
import { findLocalForks } from './plan-facts';
import { findPush } from '../target/push-target';
import { selectedTree, sharedTree } from '../commits/selection';
import type { SessionWork } from '../work/session-work';
import type { Branch } from '../target/target';
import { mergeTrees } from '../repository/trees';
import { findUncommitted } from '../work/uncommitted';
import { withoutOutside } from '../target/without-outside';

/** The work that is to land, merged with the base and with the branch that its commits go on. */
export async function mergeWork(context: LandingContext, sessionWork: SessionWork, request: LandRequest, into: Branch) {
  const { git, session } = context;
  const { work: whole, past } = sessionWork;
  const { base, push } =
    request.mode === 'pr' ? await findPush(context, into, whole.heads) : { base: into, push: null };
  const adopted = session.row.startedOnBranch ? session.row.baseCommit : null;
  const destination: Destination = { into, base, onto: push?.existing ?? base, push, adopted };
  const localForks = await findLocalForks(context, whole, into);
  const found = await findOutside(past, destination, localForks);
  const parted = await withoutOutside(context, whole, destination, found);
  const leavesOutside = parted.commits.length > 0 && parted.work !== null && !request.includeOutside;
  const inside = (leavesOutside && parted.work) || whole;

  const ofBase = await findMergeBase(git, inside, base.tip, context);
  const ofPushed = push?.existing ? await findPushedBase(context, git, inside, push.existing) : null;
  const { shared, merge } = await sharedTree(git, ofBase, ofPushed);
  const { last } = ofPushed ?? ofBase;
  const trees = { work: inside.tree, shared, tip: destination.onto.tip, hasLanded: !!last };
  const uncommitted = await findUncommitted(context, sessionWork.snapshot, trees);
  const own = request.includeUncommitted ? inside : { ...inside, tree: uncommitted.without };
  const work = {
    ...own,
    tree: await selectedTree(context, sessionWork, request, { shared, merge, work: own.tree, last }),
  };
  const mergeOnto = async (branch: Branch, mergeBase: typeof ofBase) => ({
    ...branch,
    ...mergeBase,
    merged: await mergeTrees(git, mergeBase.common, branch.tip, work.tree),
  });
  const ontoBase = await mergeOnto(base, ofBase);
  let onto = ontoBase;
  if (push && ontoBase.merged.conflicts.length === 0) {
    // The session's own commits can stay as they are only where they stand.
    const keepsPlace = async () =>
      request.history === 'keep' &&
      (await git.treeOf(ofBase.common)) === (await git.treeOf(ofBase.fork)) &&
      hasOwnCommits(git, whole.heads[0]!, [base.tip, ...(adopted ? [] : localForks)]);
    if (push.existing && ofPushed) onto = await mergeOnto(push.existing, ofPushed);
    else if (await keepsPlace()) onto = await mergeOnto({ name: base.name, tip: ofBase.fork }, ofBase);
  }
  return {
    destination,
    localForks,
    found,
    parted,
    leavesOutside,
    uncommitted,
    own,
    shared,
    work,
    ontoBase,
    onto,
    lost: ofPushed?.lost,
  };
}
