import path from 'node:path';
import type { Landing, LandRequest, LandResult, Refused } from '../../../shared/landing';
import { listPaths } from '../../base/byte-paths';
import { Refusal } from '../../base/refusal';
import { Failure } from '../../process';
import { checkoutOf } from './checkout';
import type { LandingContext } from './context';
import { splitMessage } from './messages';
import { planLanding, type Plan } from './plan';
import { fetchOnce, openPullRequest, push } from './pull-request';
import { landingsTable, type LandingRow } from './rows';
import { readSessionWork, type SessionWork } from './session-work';
import { requireSharedCommits } from './submodules';
import { defaultBranch, findPush, localBranch, type Branch } from './target';
import type { TempWorktree } from './temp-worktree';
import { diffTrees } from './trees';
import { OpenConflicts } from './unresolved';

export function asRefused(error: unknown): Refused {
  if (!(error instanceof Refusal)) throw error;
  if (error instanceof Failure) return { status: 'refused', reason: error.reason, output: error.output };
  return { status: 'refused', reason: error.message, output: '' };
}

export function viewOf({ n, mode, branch, at, head, subject, pushed, undone }: LandingRow): Landing {
  return { n, mode, branch, at, head, subject, pushed, undone };
}

/** Writes neither the session's files, nor its index, nor its branch. */
export async function land(context: LandingContext, request: LandRequest): Promise<LandResult> {
  const name = request.into ?? defaultBranch(context.session.row, context.landings);
  const into = await localBranch(context.main, name);
  if (!into) {
    const reason = name ? `There is no local branch "${name}".` : 'This session did not start from a branch.';
    return { status: 'needs-branch', reason };
  }
  return landOn(context, into, request).catch((error) => ({ ...asRefused(error), into: into.name }));
}

async function landOn(context: LandingContext, into: Branch, request: LandRequest): Promise<LandResult> {
  const { row } = context.session;
  const checkout = request.mode === 'pr' ? null : await checkoutOf(context.main, into.name);
  if ((checkout && path.resolve(checkout) === row.cwd) || (row.ownWorktree && into.name === row.branch)) {
    throw new Refusal(
      `This session works on ${into.name} itself, so its changes are already there. Commit them with git, open a pull request, or land into another branch.`,
    );
  }

  if (request.mode === 'pr' && !request.dryRun) {
    const { push } = await findPush(context.main, row, into, context.landings);
    await fetchOnce(context.main, push.remote, context.signal);
  }

  const sessionWork = await readSessionWork(context);
  const unresolved = await new OpenConflicts(sessionWork.past, sessionWork.work, into.tip).files();
  if (unresolved.length > 0) return { status: 'unresolved', into: into.name, files: unresolved };
  const plan = await planLanding(context, sessionWork, request, into);
  const { view } = plan;
  if (view.conflicts.length > 0) return { status: 'conflict', plan: view };
  if (view.files.length === 0 && !plan.alsoMerges) return { status: 'nothing', plan: view };
  if (request.shown && request.shown !== view.digest) return { status: 'changed', plan: view };
  try {
    await requireSharedCommits(context, plan.tree, plan.ownLinks, plan.push !== null);
    if (!plan.push) await context.requireMovable(into.name, plan.tip, plan.tree);
    if (request.dryRun) return { status: 'preview', plan: view };
    if (view.outside.some(({ lands }) => lands) && !request.includeOutside) return { status: 'outside', plan: view };
    if (view.reverts.length > 0 && !request.allowRevert) return { status: 'reverts', plan: view };
    const landing = await context.inTempWorktree(plan.start, (tempWorktree) =>
      carryOut(context, tempWorktree, sessionWork, plan, request),
    );
    return { status: 'done', plan: view, landing: viewOf(landing) };
  } catch (error) {
    return { ...asRefused(error), plan: view };
  }
}

async function makeCommits(tempWorktree: TempWorktree, plan: Plan, message: string, messages: LandRequest['messages']) {
  const { mode } = plan.view;
  if (plan.alsoMerges) return tempWorktree.merge(plan.tree, [plan.start, plan.alsoMerges], message);
  if (mode === 'squash' || mode === 'pr') return tempWorktree.commit(plan.tree, message);
  let head = plan.start;
  for (const commit of plan.commits)
    head = await tempWorktree.commitFiles(commit.files, messages[commit.key] ?? commit.message);
  return mode === 'merge' ? tempWorktree.merge(await tempWorktree.git.treeOf(head), [plan.tip, head], message) : head;
}

async function carryOut(
  context: LandingContext,
  tempWorktree: TempWorktree,
  sessionWork: SessionWork,
  plan: Plan,
  request: LandRequest,
) {
  const { main, session } = context;
  const landings = context.session.context.database.table(landingsTable);
  const { mode, into, notes } = plan.view;
  const message = request.message ?? plan.view.message;
  const commit = await makeCommits(tempWorktree, plan, message, request.messages);
  const hookEdits = await diffTrees(main, plan.tree, commit);
  if (hookEdits.length > 0) {
    notes.push(
      `A hook changed ${listPaths(hookEdits.map((edit) => edit.path))} in what landed, and not in the session.`,
    );
  }

  const key = { sessionId: session.row.id, n: (context.landings.at(-1)?.n ?? 0) + 1 };
  const row: LandingRow = {
    ...key,
    mode,
    branch: into,
    at: Date.now(),
    head: commit,
    subject: splitMessage(await main.text(['log', '-1', '--no-show-signature', '--format=%B', commit, '--'])).subject,
    pushed: plan.push && { remote: plan.push.remote, branch: plan.push.branch, url: null, opened: false },
    undone: false,
    before: plan.tip,
    heads: plan.heads,
    tree: plan.workTree,
    afterTurn: sessionWork.turns.length,
    turns: sessionWork.turns.filter(({ undone }) => !undone).map(({ n }) => n),
    hookEdits: hookEdits.map(({ before, after }) => `${before?.blob} ${after?.blob}`),
    revert: null,
  };

  // Noted first, so that a crash cannot leave a landing unknown. One that no branch holds counts for nothing.
  context.signal?.throwIfAborted();
  landings.insert(row);
  try {
    if (plan.push) await push(main, tempWorktree.git, commit, plan.push, context.signal);
    else await context.moveBranch({ branch: into, from: plan.tip, to: commit }, `turnwise: land ${session.row.name}`);
  } catch (error) {
    landings.delete(key);
    throw error;
  }
  if (row.tree !== (await main.treeOf(commit))) await context.keepTree(key.n, row.tree);
  if (!plan.push) return row;

  const { pushed, note } = await openPullRequest(main, plan.push, message, context.signal);
  if (note) notes.push(note);
  landings.update(key, { pushed });
  return { ...row, pushed };
}
