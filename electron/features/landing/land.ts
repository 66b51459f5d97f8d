import path from 'node:path';
import type { Landing, LandRequest, LandResult, Refused } from '../../../shared/landing';
import { Refusal } from '../../base/refusal';
import { trackingName } from '../../git';
import { Failure } from '../../process';
import { checkoutOf } from '../../worktrees';
import { openRequest } from '../forge';
import { adoptPush } from './adopt-push';
import { carryOut } from './carry-out';
import type { LandingContext } from './work/context';
import { noteMerges } from './target/merged';
import { splitMessage } from './work/messages';
import { planLanding, type Plan } from './plan/plan';
import { fetchNews } from './target/push';
import { findRemoteBase, type Push } from './target/push-target';
import { openRequestUrl } from './plan/request-text';
import { landingsTable, type LandingRow } from './work/rows';
import { readSessionWork, type SessionWork } from './work/session-work';
import { copyToMain, listLinked, requireFetchable } from './work/linked-commits';
import { defaultBranch, localBranch, remoteBranch, type Branch } from './target/target';
import { OpenConflicts } from './commits/unresolved';

export function asRefused(error: unknown): Refused {
  if (!(error instanceof Refusal)) throw error;
  if (error instanceof Failure) return { status: 'refused', reason: error.reason, output: error.output };
  return { status: 'refused', reason: error.message, output: '' };
}

export function viewOf({ n, mode, branch, at, head, subject, pushed, undone }: LandingRow): Landing {
  return { n, mode, branch, at, head, subject, pushed, undone };
}

/** A pull request can also go into a branch that only a remote has. */
async function findInto({ main, session, landings }: LandingContext, request: LandRequest) {
  const name = request.into ?? defaultBranch(session.row, landings);
  const into =
    (await localBranch(main, name)) ?? (name && request.mode === 'pr' ? await remoteBranch(main, name) : null);
  return into ?? (name ? `There is no local branch "${name}".` : 'This session did not start from a branch.');
}

/** A local landing writes neither the session's files, nor its index, nor its branch. */
export async function land(context: LandingContext, request: LandRequest): Promise<LandResult> {
  const into = await findInto(context, request);
  if (typeof into === 'string') return { status: 'needs-branch', reason: into };
  return landOn(context, into, request).catch((error) => ({ ...asRefused(error), into: into.name }));
}

async function prepare(context: LandingContext, chosen: Branch, request: LandRequest) {
  const { main, session } = context;
  const isPush = request.mode === 'pr';
  const checkout = isPush ? null : await checkoutOf(main, chosen.name);
  if (
    !isPush &&
    ((checkout && path.resolve(checkout) === session.row.cwd) ||
      (session.row.ownWorktree && chosen.name === session.row.branch))
  ) {
    throw new Refusal(
      `This session works on ${chosen.name} itself, so its changes are already there. Commit them with git, open a pull request, or land into another branch.`,
    );
  }
  const unfetched = isPush && (request.fetch || !request.dryRun) ? await fetchNews(context, chosen.name) : null;
  const base = isPush && (await remoteBranch(main, trackingName(await findRemoteBase(main, chosen.name))));
  const into = base && base.name === chosen.name ? base : chosen;
  await noteMerges(context, base || into);

  const sessionWork = await readSessionWork(context);
  const unresolved = await new OpenConflicts(sessionWork.past, sessionWork.work, into.tip).files();
  if (unresolved.length > 0) return { unresolved };
  const plan = await planLanding(context, sessionWork, request, into);
  if (unfetched) plan.view.notes.push(unfetched);
  return { plan, sessionWork };
}

/** For what needs a plan and lands nothing. */
export async function requirePlan(context: LandingContext, request: LandRequest) {
  const into = await findInto(context, request);
  if (typeof into === 'string') throw new Refusal(into);
  const { plan, sessionWork } = await prepare(context, into, { ...request, dryRun: true });
  if (!plan || plan.view.conflicts.length > 0) throw new Refusal("Resolve the session's conflicts first.");
  return { plan, sessionWork };
}

async function landOn(context: LandingContext, into: Branch, request: LandRequest): Promise<LandResult> {
  const { plan, sessionWork, unresolved } = await prepare(context, into, request);
  if (!plan) return { status: 'unresolved', into: into.name, files: unresolved };
  const { view } = plan;
  if (view.conflicts.length > 0) return { status: 'conflict', plan: view };
  if (view.files.length === 0 && !plan.alsoMerges && view.kept.length === 0) return { status: 'nothing', plan: view };
  if (request.shown && request.shown !== view.digest) return { status: 'changed', plan: view };
  try {
    const linked = await listLinked(context, plan.tree, plan.ownLinks);
    view.notes.push(...(await requireFetchable(context, linked, plan.push !== null)));
    if (!plan.push) await context.requireMovable(into.name, plan.tip, plan.tree);
    if (request.dryRun) return { status: 'preview', plan: view };
    if (view.outside.some(({ lands }) => lands) && !request.includeOutside) return { status: 'outside', plan: view };
    if (view.uncommitted.some(({ lands }) => lands) && !request.includeUncommitted)
      return { status: 'uncommitted', plan: view };
    if (view.unignored.length > 0 && !request.allowUnignored) return { status: 'unignored', plan: view };
    if (view.reverts.length > 0 && !request.allowRevert) return { status: 'reverts', plan: view };
    await copyToMain(linked);
    // Hooks see the branch on which the user would make these commits by hand.
    const { ownWorktree, branch } = context.session.row;
    const own = ownWorktree && branch !== into.name && !plan.push?.isSuccessor && branch;
    const onBranch = plan.push ? own || plan.push.branch : (view.mode === 'merge' && own) || into.name;
    const row = await context.inTempRepository(onBranch, plan.start, (temp) => carryOut(context, temp, plan, request));
    if (plan.push) await afterPush(context, sessionWork, plan, row, request);
    return { status: 'done', plan: view, landing: viewOf(row) };
  } catch (error) {
    return { ...asRefused(error), plan: view };
  }
}

/** The work is pushed by now, so whatever goes wrong here is only a note. */
async function afterPush(
  context: LandingContext,
  { work }: SessionWork,
  plan: Plan,
  row: LandingRow,
  request: LandRequest,
) {
  const notes = [await adoptPush(context, plan, work, row)];
  if (plan.view.request) notes.push((await openPlanned(context, plan, request, row)).note);
  else if (!context.signal?.aborted) await context.refreshRequest();
  plan.view.notes.push(...notes.filter((note) => note !== undefined));
}

async function openPlanned(context: LandingContext, plan: Plan, request: LandRequest, landing: LandingRow | undefined) {
  const { session, main, signal } = context;
  const to: Push = plan.push!;
  const given = request.message && splitMessage(request.message);
  const text = request.request ?? (given ? { title: given.subject, body: given.body } : {});
  const commit = landing?.head ?? plan.tip;
  const outcome = await openRequest(
    session,
    main,
    { ...plan.view.request!, ...text, base: to.base, head: to, commit },
    signal,
  );
  if (landing) {
    landing.pushed = { remote: to.remote, branch: to.branch, url: outcome.url, opened: outcome.opened };
    session.context.database
      .table(landingsTable)
      .update({ sessionId: session.row.id, n: landing.n }, { pushed: landing.pushed });
  }
  if (outcome.opened) await context.refreshRequest();
  return outcome;
}

/** For a branch that the agent pushed, or for which `gh` failed. */
export async function openPushed(context: LandingContext, request: LandRequest) {
  const { plan } = await requirePlan(context, { ...request, mode: 'pr' });
  const { existing, branch } = plan.push!;
  if (!existing) throw new Refusal('This session has pushed nothing yet. Land it as a pull request.');
  if (!plan.view.request) return { opened: true, url: openRequestUrl(context, plan.push!) };
  return openPlanned(
    context,
    plan,
    request,
    context.landings.findLast(({ pushed }) => pushed?.branch === branch),
  );
}
