import { Refusal } from '../../base/refusal';
import {
  checkoutOf,
  findSaved,
  moveBeside,
  noteRemoval,
  removalOf,
  SAVED,
  STAGED,
  workBranchOf,
} from '../../worktrees';
import type { LandingContext } from './work/context';
import type { Plan } from './plan/plan';
import type { LandingRow } from './work/rows';
import { stagedAfter } from './work/staged-work';
import { mergeTrees } from './repository/trees';
import type { WorkingState } from './work/working-state';

/** Moves a branch that has no worktree to what was pushed. The rest of its work waits beside it for a resume. */
export async function adoptWithoutWorktree(
  context: LandingContext,
  plan: Plan,
  work: WorkingState,
  landing: LandingRow,
) {
  const { git, session } = context;
  const [branch, head, to] = [session.row.branch!, work.heads[0]!, landing.head];
  const holder = (await workBranchOf(git, session))!;
  const from = await git.tipOf(`refs/heads/${branch}`);
  if (!from || head === to) return;
  if ((await git.tipOf(`refs/heads/${holder}`)) !== head) throw new Refusal('It has gained a commit since.');
  if (await checkoutOf(git, branch)) throw new Refusal('It is checked out.');
  if (work.tree !== (await git.treeOf(head))) throw new Refusal('It has files that no push can take.');
  const { tree, conflicts } = await mergeTrees(git, plan.workTree, work.tree, to);
  if (conflicts.length > 0) throw new Refusal('Changes that were not pushed conflict with the push.');

  const saved = await findSaved(git, session, holder);
  const staged = saved?.staged && { work: { ...work, heads: [saved.below] }, staged: saved.staged };
  const index = staged ? await stagedAfter(context, git, { ...staged, to, result: tree }) : await git.treeOf(to);
  let tip = to;
  for (const [content, start] of [
    [index, STAGED],
    [tree, SAVED],
  ] as const) {
    if (content !== (await git.treeOf(tip)))
      tip = await git.anonymous().plainCommit(content, [tip], `${start}${session.row.name}"`);
  }
  await context.keep(`${landing.n}-before`, head);
  const removal = await removalOf(session);
  await context.withCrashNote({ kind: 'refs' }, git, (writer) =>
    moveBeside(writer, session, { from, to, saved: tip === to ? null : tip, why: 'commit: pushed by Turnwise' }),
  );
  if (removal && (await git.isAncestor(removal.commit, head))) await noteRemoval(session, { ...removal, commit: tip });
}
