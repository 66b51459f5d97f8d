import type { LandRequest } from '../../../shared/landing';
import { listPaths } from '../../base/byte-paths';
import { recordLandedLines } from '../blame';
import type { LandingContext } from './work/context';
import { splitMessage } from './work/messages';
import type { Plan } from './plan/plan';
import { push } from './target/push';
import { recordLandedPicks } from './target/record-picks';
import { openRequestUrl } from './plan/request-text';
import { landingsTable, type LandingRow } from './work/rows';
import type { TempRepository } from './work/temp-repository';
import { diffTrees, editTree } from './repository/trees';

async function makeCommits(temp: TempRepository, plan: Plan, { message, messages }: LandRequest) {
  const { mode, into, kept } = plan.view;
  const whole = message ?? plan.view.message;
  if (kept.length + plan.commits.length === 0)
    return plan.alsoMerges ? temp.merge(plan.tree, plan.alsoMerges, whole) : temp.commit(plan.tree, whole);
  let head = plan.start;
  for (const { key, files, author, ...drafted } of plan.commits) {
    const text = messages[key] ?? ((plan.push && key === 'rest' && message) || drafted.message);
    head =
      plan.alsoMerges && key === plan.commits.at(-1)!.key
        ? await temp.merge(await editTree(temp.git, head, files), plan.alsoMerges, text)
        : await temp.commitFiles(files, text, author);
  }
  if (mode !== 'merge') return head;
  await temp.switchTo(into, plan.tip);
  return temp.merge(await temp.git.treeOf(head), head, whole);
}

/** Makes a plan's commits, and moves the branch to them or pushes them. */
export async function carryOut(context: LandingContext, temp: TempRepository, plan: Plan, request: LandRequest) {
  const { main, session } = context;
  const landings = context.session.context.database.table(landingsTable);
  const { mode, into, notes } = plan.view;
  const commit = await makeCommits(temp, plan, request);
  const hookEdits = await diffTrees(main, plan.tree, commit);
  if (hookEdits.length > 0) {
    const where = plan.push ? 'what was pushed' : 'what landed, and not in the session';
    notes.push(`A hook changed ${listPaths(hookEdits.map((edit) => edit.path))} in ${where}.`);
  }

  const key = { sessionId: session.row.id, n: (context.landings.at(-1)?.n ?? 0) + 1 };
  const url = plan.push && openRequestUrl(context, plan.push);
  const row: LandingRow = {
    ...key,
    mode,
    branch: into,
    at: Date.now(),
    head: commit,
    subject: splitMessage(await main.text(['log', '-1', '--no-show-signature', '--format=%B', commit, '--'])).subject,
    pushed: plan.push && { remote: plan.push.remote, branch: plan.push.branch, url, opened: url !== null },
    undone: false,
    before: plan.tip,
    heads: plan.heads,
    tree: plan.workTree,
    ...plan.landed,
    hookEdits: hookEdits.map(({ before, after }) => `${before?.blob} ${after?.blob}`),
    revert: null,
    merged: null,
    lost: false,
  };

  // Noted first, so that a crash cannot leave a landing unknown. One that no branch holds counts for nothing.
  context.signal?.throwIfAborted();
  const record = () => landings.insert(row);
  try {
    if (plan.push) {
      const to = { remote: plan.push.remote, branch: plan.push.branch };
      await context.withCrashNote({ kind: 'push', ...key, commit, to }, main, (git) => {
        record();
        return push(git, temp, commit, to, context.signal);
      });
    } else {
      await context.moveBranch(
        { branch: into, from: plan.tip, to: commit },
        `turnwise: land ${session.row.name}`,
        record,
      );
    }
  } catch (error) {
    landings.delete(key);
    throw error;
  }
  if (row.tree !== (await main.treeOf(commit))) await context.keep(key.n, row.tree);
  await recordLandedPicks(context, row).catch(console.error);
  const revisions = [commit, '--not', plan.tip, plan.whole.from];
  recordLandedLines(session, main, {
    n: key.n,
    head: commit,
    ...plan.whole,
    revisions,
    pushedTo: plan.push?.branch ?? null,
  });
  return row;
}
