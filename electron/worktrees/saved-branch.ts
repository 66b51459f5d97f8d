// Anybody may run `git push` on a branch that has been pushed. While such a branch has no worktree, the commit of its
// uncommitted work therefore waits on a branch of its own, which tracks nothing.
import { Refusal } from '../base/refusal';
import type { UserGit } from '../git';
import { checkoutOf, deleteBranch } from './branches';
import { keptRefsOf } from './names';
import type { WorktreeOwner } from './owner';
import { isPublished, refsOfBase } from './published';
import { SAVED, STAGED } from './save-work';

type Owner = Pick<WorktreeOwner, 'row'>;

export interface Saved {
  tip: string;
  /** The commit under Turnwise's, and the one whose tree is nearest to the old index. */
  below: string;
  index: string;
}

const savedBranchOf = ({ row }: Owner) => `turnwise-uncommitted-${row.id.slice(0, 8)}`;

/** The commits of a removal at the tip of a pushed branch, unless a remote or the base has them. */
export async function findSaved(git: UserGit, { row }: Owner, branch: string): Promise<Saved | null> {
  const { baseBranch, baseCommit } = row;
  const held = [baseCommit, ...refsOfBase(baseBranch), '--remotes'];
  const range = ['--first-parent', '--ignore-missing', `refs/heads/${branch}`, '--not', ...held, '--'];
  let [tip, below, index] = ['', '', ''];
  for (const line of await git.lines(['log', '--no-show-signature', '--format=%H%x00%P%x00%s', ...range])) {
    const [commit = '', parents = '', subject = ''] = line.split('\0');
    if (!parents || ![SAVED, STAGED].some((start) => subject.startsWith(start))) break;
    tip ||= commit;
    if (subject.startsWith(STAGED)) index ||= commit;
    below = parents.split(' ')[0]!;
  }
  return tip && (await isPublished(git, branch, baseBranch, baseCommit)) ? { tip, below, index: index || below } : null;
}

/** A landing of the closed session may build on a saved commit, so it outlives its branch. */
export const keepSaved = (git: UserGit, session: Owner, commit: string) =>
  git.run(['update-ref', `${keptRefsOf(session)}saved-${commit}`, commit]);

/** The branch that has the work of a session without a worktree. */
export async function workBranchOf(git: UserGit, session: Owner): Promise<string | null> {
  const [{ branch }, saved] = [session.row, savedBranchOf(session)];
  const tip = await git.tipOf(`refs/heads/${saved}`);
  if (!tip) return branch;
  const own = await git.tipOf(`refs/heads/${branch}`);
  return own && (await git.isAncestor(tip, own)) ? branch : saved;
}

/** Takes a removal's commits off the session's branch, if that has been pushed and is not checked out. */
export async function moveSavedOff(git: UserGit, session: Owner): Promise<void> {
  const { branch } = session.row;
  const saved = branch && (await findSaved(git, session, branch));
  if (!saved || (await checkoutOf(git, branch))) return;
  const ref = `refs/heads/${savedBranchOf(session)}`;
  const earlier = await git.tipOf(ref);
  if (earlier) await keepSaved(git, session, earlier);
  // One transaction, so that the work is on a branch at every moment.
  const updates = `update ${ref} ${saved.tip} ${earlier ?? ''}\nupdate refs/heads/${branch} ${saved.below} ${saved.tip}\n`;
  await git.run(['update-ref', '-m', 'reset: uncommitted work kept apart', '--stdin'], { input: updates });
}

/** The reverse, for a new worktree. Work that conflicts with the branch's new commits is left for a rescue. */
export async function moveSavedBack(git: UserGit, session: Owner): Promise<void> {
  const [{ branch, name }, savedBranch] = [session.row, savedBranchOf(session)];
  const saved = await git.tipOf(`refs/heads/${savedBranch}`);
  if (!saved || !branch || branch === savedBranch) return;
  const elsewhere = await checkoutOf(git, branch);
  if (elsewhere) throw new Refusal(`${branch} is checked out in ${elsewhere}. Switch to another branch there first.`);
  await keepSaved(git, session, saved);
  const tip = await git.tipOf(`refs/heads/${branch}`);
  const joined = tip ? await join(git, tip, saved, `${SAVED}${name}"`) : saved;
  if (joined) await git.run(['update-ref', '-m', 'reset: uncommitted work', `refs/heads/${branch}`, joined, tip ?? '']);
  await deleteBranch(git, savedBranch, saved);
}

async function join(git: UserGit, tip: string, saved: string, message: string) {
  if (await git.isAncestor(tip, saved)) return saved;
  if (await git.isAncestor(saved, tip)) return tip;
  const merge = ['merge-tree', '--write-tree', '--no-messages', tip, saved];
  const { code, output } = await git.run(merge, { expect: [0, 1, 128] });
  return code === 0 ? git.anonymous().plainCommit(output.toString().trim(), [tip, saved], message) : null;
}
