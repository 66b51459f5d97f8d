import type { CloseResult } from '../../../shared/closing';
import { Refusal } from '../../base/refusal';
import { trackingName } from '../../git';
import { closeSession, hasMadeBranch } from '../../sessions';
import { deleteBranch, keptRefsOf, STAGED, workBranchOf } from '../../worktrees';
import { recordsWritten } from '../blame';
import { linkOf } from '../forge';
import type { LandingContext } from './work/context';
import { addsNothing } from './target/holds';
import { findTakenOff } from './guards/left-out';
import { findMergeBase } from './target/merge-base';
import { noteMerges } from './target/merged';
import { fetchNews } from './target/push';
import { findRemoteBase } from './target/push-target';
import { defaultBranch, localBranch, remoteBranch, type Branch } from './target/target';
import { listTree } from './repository/trees';
import { readBranch } from './work/working-state';

const unless =
  <T>(fallback: T) =>
  (error: unknown) => {
    if (error instanceof Refusal) return fallback;
    throw error;
  };

/**
 * Closes a session and removes its worktree, which commits all of its work to its branch. That branch goes too if the
 * base has all of it. `read` gives a context for the present moment.
 */
export async function finishSession(read: () => LandingContext, force: boolean): Promise<CloseResult> {
  const { sessions, session } = read();
  await recordsWritten();
  const closed = await closeSession(sessions, session, { removeWorktree: session.row.ownWorktree, force });
  if (closed.status !== 'closed' || closed.branchDeleted || !session.row.ownWorktree) return closed;
  return { ...closed, branchDeleted: await session.locked(() => deleteIfLanded(read())) };
}

async function deleteIfLanded(context: LandingContext) {
  const { main: git, session, landings } = context;
  const { branch, onlyCopy } = session.row;
  const name = defaultBranch(session.row, landings);
  const tip = branch && (await git.tipOf(`refs/heads/${branch}`));
  if (!branch || !tip || !name || branch === name || onlyCopy || context.present) return false;

  const holder = (await workBranchOf(git, session)) ?? branch;
  const holderTip = await git.tipOf(`refs/heads/${holder}`);
  if (!holderTip || !(await git.isAncestor(tip, holderTip))) return false;

  const remoteBase = await findRemoteBase(git, name).catch(unless(null));
  if (remoteBase && (landings.some(({ pushed }) => pushed) || linkOf(session).request))
    await fetchNews(context, name).catch(unless(null));
  const bases = [await localBranch(git, name), remoteBase && (await remoteBranch(git, trackingName(remoteBase)))];
  for (const base of bases.filter((one) => one !== null)) {
    await noteMerges(context, base);
    // A branch that the user had before goes only once something of it has landed.
    if (!hasMadeBranch(session.row) && landings.length === 0) continue;
    if (!(await hasAll(context, base, holder).catch(unless(false)))) continue;
    return (await deleteBranch(git, branch, tip)) && (holder === branch || deleteBranch(git, holder, holderTip));
  }
  return false;
}

async function hasAll(context: LandingContext, base: Branch, branch: string) {
  const { main: git } = context;
  const work = await readBranch(git, branch, []);
  const { common } = await findMergeBase(git, work, base.tip, context);
  if (!(await addsNothing(git, common, base.tip, work.tree))) return false;
  // A staged version of a file is in no landing.
  if (await git.text(['rev-list', '-F', `--grep=${STAGED}`, ...work.heads, '--not', base.tip, '--'])) return false;
  return (await findTakenOff(context, await listTree(git, work.tree), await listTree(git, base.tip))).length === 0;
}

/** Lets go of the refs that a session's landings keep in the user's repository. */
export async function forgetLandings(context: LandingContext): Promise<void> {
  const start = keptRefsOf(context.session);
  for (const ref of await context.main.lines(['for-each-ref', '--format=%(refname)', start]))
    await context.keep(ref.slice(start.length), null);
}
