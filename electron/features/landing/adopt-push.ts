// After a push the session's branch is what was pushed, so that plain `git pull` and `git push` work there.
import { messageOf, Refusal } from '../../base/refusal';
import { trackingName, type UserGit } from '../../git';
import { hasMadeBranch } from '../../sessions';
import { follow, followSubmodules, moveSavedOff } from '../../worktrees';
import { adoptWithoutWorktree } from './adopt-closed';
import { requireRoom, switchFiles } from './repository/checkout';
import type { LandingContext } from './work/context';
import type { UpdateNote } from './work/crash-notes';
import { isWithheld, listOnceIgnored } from './work/ignored';
import { replacingIndex } from './repository/index-lock';
import type { Plan } from './plan/plan';
import type { LandingRow } from './work/rows';
import { stagedAfter } from './work/staged-work';
import { diffTrees, listTree, mergeTrees } from './repository/trees';
import { listRespelled, type Respelled } from './work/respelled';
import { readWork, withIndexCopy, type WorkingState } from './work/working-state';

/** Returns a note if the branch has to stay where it is. The next landing builds on the push all the same. */
export async function adoptPush(context: LandingContext, plan: Plan, planned: WorkingState, landing: LandingRow) {
  const { git, session, present } = context;
  const push = plan.push!;
  const branch = session.row.ownWorktree && (present ? await git.currentBranch() : session.row.branch);
  if (!branch || branch === plan.view.into) return undefined;
  try {
    // Their changes would look like the session's own, and go out with the next push.
    if (plan.view.outside.some(({ lands }) => !lands)) throw new Refusal('It has commits that were left out.');
    if (!push.isSuccessor) await follow(git, branch, push);
    const goOnInSuccessor = async () => {
      await git.run(['branch', hasMadeBranch(session.row) ? '--move' : '--copy', '--', branch, push.branch]);
      if (present) await git.run(['symbolic-ref', 'HEAD', `refs/heads/${push.branch}`]);
      await follow(git, push.branch, push);
      session.branch.markMade(push.branch);
    };
    if (!present) {
      await session.locked(async () => {
        await adoptWithoutWorktree(context, plan, planned, landing);
        if (push.isSuccessor) await goOnInSuccessor();
      });
      return undefined;
    }
    await context.atRest(async (shared) => {
      const snapshot = shared && (await shared.folder.capture());
      const [withheld, respelled] = [await listOnceIgnored(context, snapshot), await listRespelled(context, snapshot)];
      await shared?.willWrite();
      const followUp = await followSubmodules(git, session.root);
      await withIndexCopy(git, (apart, index) =>
        moveTo(context, apart, index, { plan, planned, landing, withheld, respelled }),
      );
      if (push.isSuccessor) await goOnInSuccessor();
      for (const warning of await followUp()) session.warn(warning);
      // The next turn starts from here, so that this is no part of it.
      await Promise.all(shared?.users.map((user) => user.refreshBaseline()) ?? []);
    });
    return undefined;
  } catch (error) {
    if (!(error instanceof Refusal)) console.error(error);
    if (!present) await moveSavedOff(git, session).catch(console.error);
    return `The session's branch stays as it is, and differs from ${trackingName(push)}. ${messageOf(error)}`;
  }
}

interface Move extends Pick<WorkingState, 'withheld'> {
  plan: Plan;
  planned: WorkingState;
  landing: LandingRow;
  respelled: Respelled[];
}

/** The files gain what the push has from the base, from others and from hooks. What was not pushed stays, uncommitted. */
async function moveTo(
  context: LandingContext,
  git: UserGit,
  index: string,
  { plan, planned, landing, withheld, respelled }: Move,
) {
  const to = landing.head;
  const staged = await git.text(['write-tree'], { expect: [0, 128] });
  const work = await readWork(git, context.session.row.baseCommit, withheld, respelled);
  const from = work.heads[0]!;
  if (work.heads.join() !== planned.heads.join()) throw new Refusal('It has gained a commit since.');
  if (from === to) return;
  // Git would track such a file again, and the next commit would take in what may be a secret.
  if (withheld.length > 0 && [...(await listTree(git, to)).keys()].some((file) => isWithheld(work, file)))
    throw new Refusal('It has a file that was once ignored, and that the push tracks.');
  const { tree, conflicts } = await mergeTrees(git, plan.workTree, work.tree, to);
  if (conflicts.length > 0) throw new Refusal('Changes that were not pushed conflict with the push.');
  await requireRoom(git.cwd, await diffTrees(git, work.tree, tree));

  await keepReplaced(context, git, `${landing.n}-before`, { work, staged, to });
  const nextIndex = await stagedAfter(context, git, { work, staged, to, result: tree });
  // Snapshots tell the session's own commits from those that came in by their entries in the reflog.
  const made = await git.lines(['rev-list', '--first-parent', '--reverse', to, '--not', plan.start, '--']);
  const via = made.slice(0, -1);
  const write = async (writer: UserGit) => {
    await switchFiles(writer, work.tree, tree, async () => {
      for (const [at, commit] of [...via, to].entries()) {
        await writer.run(['update-ref', '-m', 'commit: pushed by Turnwise', 'HEAD', commit, via[at - 1] ?? from]);
      }
    });
    await writer.run(['merge', '--quit']);
    await writer.run(['read-tree', '--reset', '--no-recurse-submodules', nextIndex]);
  };
  const note: UpdateNote = { kind: 'update', folder: git.cwd, heads: work.heads, to, via, trees: [work.tree, tree] };
  await context.withCrashNote(note, git, (writer) => replacingIndex(context.git, index, () => write(writer)));
}

/** Keeps under a ref what may be lost as the branch and the index go `to` a commit: staged versions, and other commits. */
export async function keepReplaced(
  context: LandingContext,
  git: UserGit,
  name: string,
  { work, staged, to }: { work: WorkingState; staged: string; to: string },
): Promise<void> {
  const from = work.heads[0]!;
  const hasOwnVersion = !!staged && ![await git.treeOf(from), work.tree].includes(staged);
  if (hasOwnVersion) await context.keep(name, await git.anonymous().plainCommit(staged, work.heads, 'Staged work'));
  else if (!(await git.isAncestor(from, to))) await context.keep(name, from);
}
