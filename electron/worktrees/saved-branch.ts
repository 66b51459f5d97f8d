// Anybody may run `git push` on a branch that has been pushed. While such a branch has no worktree, the commit of its
// uncommitted work therefore waits on a branch of its own, which tracks nothing.
import type { UserGit } from '../git';
import { checkoutOf, deleteBranch } from './branches';
import { freeBranch, keptRefsOf } from './names';
import type { WorktreeOwner } from './owner';
import { isPublished, refsOfBase } from './published';
import { SAVED, STAGED } from './save-work';

type Owner = Pick<WorktreeOwner, 'row'>;

export interface Saved {
  tip: string;
  /** The commit under Turnwise's. */
  below: string;
  /** The one with the staged versions of files that were edited again. */
  staged: string | null;
  /** Somebody has committed on top of them. */
  isBuiltOn: boolean;
}

const savedBranchOf = ({ row }: Owner) => `turnwise-uncommitted-${row.id.slice(0, 8)}`;

/** The newest commits of a removal on a branch, unless a remote or the base has them. */
export async function findSaved(git: UserGit, { row }: Owner, branch: string): Promise<Saved | null> {
  const held = [row.baseCommit, ...refsOfBase(row.baseBranch), '--remotes'];
  const range = ['--first-parent', '--ignore-missing', `refs/heads/${branch}`, '--not', ...held, '--'];
  const log = await git.lines(['log', '--no-show-signature', '--format=%H%x00%P%x00%s', ...range]);
  let saved: Saved | null = null;
  for (const [index, line] of log.entries()) {
    const [commit = '', below = '', subject = ''] = line.split('\0');
    if (/^\w+$/.test(below) && [SAVED, STAGED].some((start) => subject.startsWith(start))) {
      saved ??= { tip: log[0]!.split('\0')[0]!, below, staged: null, isBuiltOn: index > 0 };
      saved.below = below;
      if (subject.startsWith(STAGED)) saved.staged ??= commit;
    } else if (saved) break;
  }
  return saved;
}

/** What waits on the session's branch for uncommitted work, however the user has changed that. */
export async function waitingWork(git: UserGit, session: Owner): Promise<Saved | null> {
  const branch = savedBranchOf(session);
  const tip = branch !== session.row.branch && (await git.tipOf(`refs/heads/${branch}`));
  if (!tip) return null;
  const below = (await git.resolve(`${tip}^`)) ?? tip;
  return (await findSaved(git, session, branch)) ?? { tip, below, staged: null, isBuiltOn: true };
}

/** The branch that has the work of a session without a worktree. */
export async function workBranchOf(git: UserGit, session: Owner): Promise<string | null> {
  const [{ branch }, saved] = [session.row, savedBranchOf(session)];
  const tip = await git.tipOf(`refs/heads/${saved}`);
  if (!tip) return branch;
  const own = await git.tipOf(`refs/heads/${branch}`);
  return own && (await git.isAncestor(tip, own)) ? branch : saved;
}

/**
 * Frees the name of the branch for uncommitted work. It is deleted if its work `isElsewhere` and the user has no part in
 * it, and else gets another name, which is returned.
 */
export async function retireSavedBranch(git: UserGit, session: Owner, isElsewhere: boolean): Promise<string | null> {
  const [branch, waiting] = [savedBranchOf(session), await waitingWork(git, session)];
  if (!waiting) return null;
  // A landing of the closed session may build on this commit.
  await git.run(['update-ref', `${keptRefsOf(session)}saved-${waiting.tip}`, waiting.tip]);
  if (isElsewhere && !waiting.isBuiltOn && (await deleteBranch(git, branch, waiting.tip))) return null;
  const name = await freeBranch(git, `turnwise-saved-${waiting.tip.slice(0, 8)}`, []);
  await git.run(['branch', '--move', branch, name]);
  return name;
}

/** Moves the session's branch `to` a commit, and has the `saved` work, if any, wait beside it. */
export async function moveBeside(
  git: UserGit,
  session: Owner,
  { from, to, saved, why }: Record<'from' | 'to' | 'why', string> & { saved: string | null },
): Promise<void> {
  await retireSavedBranch(git, session, true);
  // One transaction, so that the work is on a branch at every moment.
  const create = saved ? `create refs/heads/${savedBranchOf(session)} ${saved}\n` : '';
  const input = `${create}update refs/heads/${session.row.branch} ${to} ${from}\n`;
  await git.run(['-c', 'core.fsync=reference', 'update-ref', '-m', why, '--stdin'], { input });
}

/**
 * Takes a removal's commits off the session's branch, if that has been pushed. The session's index keeps their files.
 * For a worktree that is `inUse` again it also does so if they have a staged version, which a checkout would not show.
 */
export async function moveSavedOff(git: UserGit, session: Owner, inUse = false): Promise<void> {
  const { branch, baseBranch, baseCommit, cwd } = session.row;
  const saved = branch && (await findSaved(git, session, branch));
  if (!saved || saved.isBuiltOn) return;
  if (!(inUse && saved.staged) && !(await isPublished(git, branch, baseBranch, baseCommit))) return;
  if (git.cwd !== cwd && (await checkoutOf(git, branch))) return;
  await moveBeside(git, session, {
    from: saved.tip,
    to: saved.below,
    saved: saved.tip,
    why: 'reset: uncommitted again',
  });
}

/** The tree of waiting work on top of a commit. Null if the two conflict. */
export async function savedOnTopOf(git: UserGit, commit: string, { tip }: Saved): Promise<string | null> {
  const merge = ['merge-tree', '--write-tree', '--no-messages', commit, tip];
  const { code, output } = await git.run(merge, { expect: [0, 1, 128] });
  return code === 0 ? output.toString().trim() : null;
}
