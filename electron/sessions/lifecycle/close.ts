import type { CloseResult } from '../../../shared/closing';
import { onDisk, statOf, toText, withoutSlash, type BytePath } from '../../base/byte-paths';
import { hasRoom, isDiskFull } from '../../base/full-disk';
import { contains } from '../../base/paths';
import { messageOf, Refusal } from '../../base/refusal';
import { ignoredPaths, refsBesides, statusOf } from '../../git';
import { requireProjectFolder } from '../../projects';
import {
  bringBack,
  compareWithBranch,
  deleteBranch,
  folderIsGone,
  forgetDeletions,
  keepClones,
  keepLargeFiles,
  leftovers,
  listSetAside,
  moveSavedOff,
  noteRemoval,
  onceIgnored,
  removeWorktree,
  repositoryOf,
  requireRemovable,
  requireSameLock,
  restoreBranch,
  saveWork,
  setAside,
  setAsideCopies,
  sortInstalledWrites,
  unsaveWork,
  workBranchOf,
  type Differences,
} from '../../worktrees';
import { branchNameOf, hasMadeBranch, nameParts } from '../branch';
import { refuseNamedPipes } from '../named-pipes';
import { reconcileFolder } from '../reconcile';
import type { LockedSession, Session } from '../session';
import type { Sessions } from '../sessions';
import { tearDown } from './teardown';

const REASON = 'The session was closed.';

export async function closeSession(
  sessions: Sessions,
  session: Session,
  options: { removeWorktree: boolean; force: boolean },
): Promise<CloseResult> {
  if (options.removeWorktree) checkRemovable(sessions, session);
  await requireRoom(session, options.removeWorktree, 'Nothing was changed.');
  await session.setup.cancel();
  return session.locked(async (session) => {
    if (options.removeWorktree) checkRemovable(sessions, session);
    await reconcileFolder(session);
    await session.branch.follow();
    await restoreBranch(session);
    const { gitFolder } = session.row;
    const present = !folderIsGone(session);
    const inspect = async () => {
      if (!options.removeWorktree || !present) return null;
      await requireRemovable(await session.git(), gitFolder);
      await refuseNamedPipes(session);
      await requireSameLock(await session.git(), session.root);
      return compareWithBranch(session);
    };

    let differences = await inspect();
    if (differences?.losses.length && !options.force) return { status: 'needs-consent', losses: differences.losses };
    if (session.state !== 'closed') await session.halt(REASON);
    await requireRoom(session, options.removeWorktree, 'Its agent has ended, and nothing was lost.');
    // The agent was still writing when the first look was taken.
    differences = await inspect();
    if (differences?.losses.length && !options.force) return { status: 'needs-consent', losses: differences.losses };

    // A folder that stays holds its own work, so only removal depends on this snapshot.
    if (differences) await takeLastSnapshot(session);
    else if (present && session.state !== 'closed') await takeLastSnapshot(session).catch(console.error);

    const removed = options.removeWorktree
      ? await remove(session, differences)
      : { committed: false, setAside: [], warnings: [] };
    session.markClosed();
    const own = session.row.branch;
    const branch = options.removeWorktree ? await workBranchOf(await repositoryOf(session), session) : own;
    const branchDeleted = options.removeWorktree && branch === own && (await deleteIfUnused(session));
    return { status: 'closed', ...removed, branch, branchDeleted };
  });
}

/** A closed session tries no write again, so a turn that waits for room on the disk would be lost. */
async function requireRoom(session: Session, willCommit: boolean, outcome: string) {
  const { context, row, watching } = session;
  if (watching?.unsaved) await watching.retryUnsaved();
  for (const folder of [context.data.root, ...(willCommit && row.gitFolder ? [row.gitFolder] : [])]) {
    if (!isDiskFull(watching?.unsaved) && (await hasRoom(folder))) continue;
    throw new Refusal(
      `"${row.name}" was not closed, because the disk of ${folder} is full. ${outcome} Free some space, and close it again.`,
    );
  }
}

/** Says whether there was anything to commit. */
async function commitWork(session: LockedSession, { losses, outside, submodules, sameAsMain }: Differences) {
  const { branch: current, branchOrigin, baseBranch, name, latest } = session.row;
  if (!current) return false;
  const git = await session.git();
  // An agent may have switched to a branch of the user's, which gets work only by landing.
  const isForeign = current === baseBranch || (branchOrigin === 'switched' && (await statusOf(git)).length > 0);
  const own = isForeign ? branchNameOf(session.context, nameParts(session.row, name)) : current;
  const { branch, committed, staged } = await saveWork(git, own, name, losses);
  session.update({ branch, ...(branch !== current && { branchOrigin: 'made' }) });
  const commit = await git.resolve('HEAD');
  if (latest && commit)
    await noteRemoval(session, { snapshot: latest, commit, outside, submodules, staged, sameAsMain });
  await moveSavedOff(git, session);
  return committed;
}

/** A session with no work leaves no branch. */
async function deleteIfUnused(session: LockedSession) {
  const { branch, baseCommit, onlyCopy } = session.row;
  if (!branch || !hasMadeBranch(session.row) || onlyCopy) return false;
  const git = await repositoryOf(session);
  if ((await git.tipOf(`refs/heads/${branch}`)) !== baseCommit) return false;
  return (await git.countCommits(baseCommit, refsBesides(branch))) === 0 && deleteBranch(git, branch, baseCommit);
}

/** `differences` is null for a worktree that is gone already. */
async function remove(session: LockedSession, differences: Differences | null) {
  const leaving: BytePath[] = [];
  let copied: BytePath[] = [];
  const refuse = (error: unknown) => {
    throw new Refusal(`The worktree was kept, because its ignored files could not be set aside: ${messageOf(error)}`);
  };
  const putAside = async (paths: BytePath[]) => {
    for (const file of paths) leaving.push(file);
    const kindOf = (file: BytePath) => JSON.stringify(differences?.keeping.get(file));
    for (const kind of new Set(paths.map(kindOf))) {
      const alike = paths.filter((file) => kindOf(file) === kind);
      await setAside(session, alike, differences?.keeping.get(alike[0]!)).catch(refuse);
    }
  };
  let committed = false;
  let warnings: string[] = [];
  try {
    if (differences) {
      await putAside(await onceIgnored(session));
      committed = await commitWork(session, differences);
      copied = await keepCopies(session).catch(refuse);
      // Only now, so that it can neither spoil the work nor add to it.
      warnings = await tearDown(session, differences.setAside);
      // The teardown, an editor or a hook may have made or deleted files since the comparison.
      const known = new Set(differences.outside.map(withoutSlash));
      const status = await statusOf(await session.git(), '--ignored=matching', '--ignore-submodules=all');
      const newer = status.flatMap(({ code, file }) =>
        /[!?]/.test(code) && !known.has(withoutSlash(file)) ? file : [],
      );
      await putAside([...differences.setAside, ...newer].filter((file) => statOf(onDisk(session.row.cwd, file))));
    } else {
      await putAside(await leftovers(session.row.cwd));
      // The branch may have been pushed since the removal.
      await moveSavedOff(await repositoryOf(session), session);
    }
    const { cwd, gitFolder } = session.row;
    const main = await repositoryOf(session);
    await removeWorktree(main, cwd, () => keepClones(main, cwd, gitFolder, differences?.clones));
  } catch (error) {
    await bringBack(session, { only: leaving }).catch(console.error);
    if (committed) await unsaveWork(session).catch(console.error);
    throw error;
  }
  await forgetDeletions(session);
  session.update({ folderGone: true, gitFolder: null });
  // The last snapshot may have set aside work that was wiped while the session was closed.
  const named = [...leaving.map(toText), ...(await listSetAside(session)), ...copied.map(toText)];
  return { committed, warnings, setAside: [...new Set(named)] };
}

/** Copies the files that go with the worktree though they may be needed. Returns those that expire with the session. */
async function keepCopies(session: LockedSession) {
  const { edits, generated } = await sortInstalledWrites(session, await ignoredPaths(await session.git()));
  await setAsideCopies(session, edits);
  await setAsideCopies(session, generated, { expires: true });
  await keepLargeFiles(session);
  return generated;
}

function checkRemovable(sessions: Sessions, session: Session) {
  const { cwd, name, ownWorktree } = session.row;
  if (!ownWorktree) throw new Refusal(`"${name}" has no worktree of its own to remove. Nothing was changed.`);
  requireProjectFolder(session.root);
  const usesIt = ({ row }: Session) => [row.cwd, ...row.addDirs].some((folder) => contains(cwd, folder));
  const other = sessions.active().find((each) => each !== session && each.state !== 'closed' && usesIt(each));
  if (other) throw new Refusal(`"${other.row.name}" also works in that worktree. Close it first.`);
}

async function takeLastSnapshot(session: LockedSession) {
  if (session.row.expired) return;
  try {
    await (await session.recording()).takeBaseline();
  } finally {
    await session.stopWatching();
  }
}
