import { existsSync } from 'node:fs';
import { rm } from 'node:fs/promises';
import { listPaths, onDisk } from '../../base/byte-paths';
import { firstFree } from '../../base/names';
import { Refusal } from '../../base/refusal';
import type { UserGit } from '../../git';
import { requireProjectFolder } from '../../projects';
import {
  addWorktree,
  adoptSubmodules,
  adoptWorktree,
  branchLacksWork,
  bringBackLargeFiles,
  incomingOf,
  isOrphaned,
  keepClones,
  lateWritesOf,
  leftovers,
  noteFolder,
  removalOf,
  removeWorktree,
  replaceBase,
  replaceMerges,
  repositoryOf,
  restoreSubmodules,
  savedOnTopOf,
  setAside,
  unsaveWork,
  waitingWork,
  writeOut,
} from '../../worktrees';
import { restoreRescued } from '../restore/restore';
import type { LockedSession, Session } from '../session';

/** Makes a session's worktree again: from its branch if that has the work now, and else from the last snapshot. */
export async function rebuildWorktree(session: LockedSession): Promise<void> {
  const { root, row } = session;
  const { id, cwd, branch: own, ownWorktree, latest } = row;
  if (!ownWorktree || !own) throw new Refusal(`The folder ${cwd} is gone. Put it back, then resume.`);
  requireProjectFolder(root);
  const git = await repositoryOf(session);
  const store = await session.store();
  const lacking = await branchLacksWork(session);
  if (latest) await store.keep(id, `rescued/${latest}`, latest);

  // A deleted branch's commits stay in the repository for some weeks.
  const removal = await removalOf(session);
  const saved = removal && (await git.resolve(removal.commit));
  const onBranch = !lacking && (await startOnBranch(session, git, own));
  const { start, branch, baseCommit } = await findPlace(session, git, own, onBranch || saved);

  // A delete may have left something, or a program that was still running may have made the folder again.
  await setAside(session, await leftovers(cwd));
  await keepClones(git, cwd, session.row.gitFolder);
  await removeWorktree(git, cwd);
  // Stored first, so that after a crash the new folder is known to be unfinished.
  session.update({ branch, baseCommit, onlyCopy: lacking && !saved, ...(branch !== own && { branchOrigin: 'made' }) });
  const made = await session.setup
    .cancellable((signal) => addWorktree(git, { folder: cwd, branch, start, signal }))
    .catch((error: unknown) => {
      session.update({ branch: own, branchOrigin: row.branchOrigin, onlyCopy: lacking });
      throw error;
    });
  if (!session.row.onlyCopy) {
    made.warnings.push(...(await unsaveWork(session, true)));
    if (latest) await store.applyMetadata(latest, cwd);
    await noteFolder(session);
  }
  session.update({ ...made, folderGone: false });
  if (session.row.onlyCopy) await rebuildFromSnapshot(session);
  else if (latest) await restoreLargeFiles(session, latest, 'commits');
}

async function restoreLargeFiles(session: LockedSession, snapshot: string, madeFrom: 'commits' | 'snapshot') {
  const lacking = await bringBackLargeFiles(session, snapshot, madeFrom);
  if (lacking.length > 0)
    session.warn(`Too large for a snapshot, and not in the branch, so not brought back: ${listPaths(lacking)}.`);
}

/** The branch's tip, unless the uncommitted work that waits beside it fits only on the commit that it was made on. */
async function startOnBranch(session: Session, git: UserGit, own: string) {
  const [tip, waiting] = [await git.tipOf(`refs/heads/${own}`), await waitingWork(git, session)];
  return !waiting || (tip && (await savedOnTopOf(git, tip, waiting))) ? tip : waiting.below;
}

/** Makes a worktree whose repository was replaced a worktree of the new one. Its files stay as they are. */
export async function reattachWorktree(session: LockedSession): Promise<void> {
  const { cwd, branch: own, ownWorktree } = session.row;
  if (!ownWorktree || !own || !isOrphaned(cwd) || !existsSync(session.root)) return;
  const { start, branch, baseCommit } = await findPlace(session, await repositoryOf(session), own, null);
  await session.stopWatching();
  const gitFolder = await adoptWorktree(await repositoryOf(session), { folder: cwd, branch, start }, async (spare) => {
    for (const warning of await adoptSubmodules(session, spare)) session.warn(warning);
  });
  session.update({ gitFolder, branch, baseCommit });
}

/** The commit and the branch for a worktree. Without `chosen`, that is the last snapshot's commit or the next best. */
async function findPlace(session: Session, git: UserGit, own: string, chosen: string | null) {
  const { latest } = session.row;
  const head = latest && (await (await session.store()).head(latest));
  const known = chosen || (head && (await git.resolve(head)));
  const baseCommit = (await git.resolve(session.row.baseCommit)) ?? (await replaceBase(session, git, !known));
  const start = known || (await replaceMerges(session, git, baseCommit, await incomingOf(session)));
  const tip = await git.tipOf(`refs/heads/${own}`);
  // On a branch that has moved on, the snapshot would revert the newer commits.
  const branch = !tip || tip === start ? own : await unusedBranch(git, `${own}-rescued-${latest?.slice(0, 6)}`, start);
  return { start, branch, baseCommit };
}

/** Writes the last snapshot into a new checkout. */
export async function rebuildFromSnapshot(session: LockedSession): Promise<void> {
  const { cwd, latest } = session.row;
  const late = await lateWritesOf(session);
  for (const warning of await restoreSubmodules(session, await session.git(), latest!)) session.warn(warning);
  await restoreRescued(session, latest!);
  for (const file of late.keys()) await rm(onDisk(cwd, file), { force: true });
  await writeOut(await session.store(), cwd, late);
  await restoreLargeFiles(session, latest!, 'snapshot');
  await noteFolder(session);
  session.update({ onlyCopy: false });
}

async function unusedBranch(git: UserGit, name: string, start: string) {
  const tips = await git.lines(['for-each-ref', '--format=%(objectname) %(refname:lstrip=2)', 'refs/heads']);
  return firstFree(name, (one) => tips.some((line) => line.endsWith(` ${one}`) && !line.startsWith(start)));
}
