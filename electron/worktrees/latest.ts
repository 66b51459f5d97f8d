import { onDisk, statOf, type BytePath } from '../base/byte-paths';
import { forgetDeletions, noteDeletions, rewindDeletion } from './deletions';
import { logFaultOf } from './faults';
import { isReplaced, noteFolder } from './folder-identity';
import { awaitsRescue, folderIsGone } from './folder-state';
import { filesOf } from './held';
import { unheldWork } from './last-work';
import type { WorktreeOwner } from './owner';
import { setAsideVersions } from './set-aside';

/** Makes `latest` the session's last snapshot. */
export async function keepLatest(session: WorktreeOwner, latest: string): Promise<void> {
  const { id, first, closedAt, onlyCopy } = session.row;
  const store = await session.store();
  const replaced = onlyCopy || isReplaced(session);
  if (session.row.latest && latest !== session.row.latest && (replaced || closedAt !== null)) {
    // Nobody saw what became of the work in between.
    if (replaced && (folderIsGone(session) || (await awaitsRescue(session)))) return;
    if (replaced) await rewindDeletion(session);
    await store.keep(id, `rescued/${session.row.latest}`, session.row.latest);
    await saveWipedWork(session, replaced);
    await forgetDeletions(session);
  } else {
    await noteDeletions(session, latest).catch(logFaultOf(session));
  }
  if (latest !== session.row.latest) {
    if (!first) await store.keep(id, 'first', latest);
    await store.keep(id, 'latest', latest);
    session.update({ first: first ?? latest, latest });
  }
  if (onlyCopy) session.update({ onlyCopy: false });
  await noteFolder(session);
}

/** Sets aside the last snapshot's files that nothing else holds. One that was edited further is not lost but outdated. */
async function saveWipedWork(session: WorktreeOwner, replaced: boolean) {
  const { edits } = await unheldWork(session);
  if (edits.length === 0) return;
  const isEdited = replaced ? null : await editedSinceCommit(session).catch(() => null);
  await setAsideVersions(
    session,
    edits.filter(({ path }) => !isEdited?.(path)),
  );
}

/** Tells whether a file is there, and is more than what the last snapshot's commit has. */
async function editedSinceCommit(session: WorktreeOwner) {
  const { cwd, latest } = session.row;
  const git = await session.git();
  const head = (await (await session.store()).head(latest!)) ?? 'HEAD';
  const committed = await filesOf(git, head);
  const changed = new Set(await git.fields(['diff', '--name-only', '--no-renames', '-z', head, '--']));
  return (path: BytePath) => !!statOf(onDisk(cwd, path)) && (changed.has(path) || !committed.has(path));
}
