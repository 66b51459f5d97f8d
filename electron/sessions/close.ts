import type { CloseResult } from '../../shared/closing';
import { Refusal } from '../refusal';
import { findLosses } from './losses';
import { folderExists, reconcileFolder } from './reconcile';
import { requireProjectFolder } from './repository';
import { saveWork } from './save-work';
import type { Session } from './session';
import type { Sessions } from './sessions';
import { removeWorktree, requireRemovable } from './worktree';

const REASON = 'The session was closed.';

export async function closeSession(
  sessions: Sessions,
  session: Session,
  options: { removeWorktree: boolean; force: boolean },
): Promise<CloseResult> {
  const { root } = session;
  if (options.removeWorktree) checkRemovable(sessions, session);
  await session.setup.cancel();
  return session.operations.run(async () => {
    if (options.removeWorktree) checkRemovable(sessions, session);
    await reconcileFolder(session, root);
    const { cwd, gitFolder, branch, name } = session.row;
    const present = folderExists(cwd);
    const removing = options.removeWorktree && present;
    const inspect = async () => (removing ? requireRemovable(cwd, gitFolder).then(() => findLosses(cwd, root)) : []);

    let losses = await inspect();
    if (losses.length > 0 && !options.force) return { status: 'needs-consent', losses };
    if (session.state !== 'closed') await session.halt(REASON);
    // The agent was still writing when the first look was taken.
    losses = await inspect();
    if (losses.length > 0 && !options.force) return { status: 'needs-consent', losses };

    // A folder that stays holds its own work, so only removal depends on this snapshot.
    if (removing) await takeLastSnapshot(session);
    else if (present && session.state !== 'closed') await takeLastSnapshot(session).catch(console.error);

    const saved = removing && branch ? await saveWork(cwd, branch, name, losses) : null;
    if (saved) session.update({ branch: saved.branch });
    if (options.removeWorktree) {
      await removeWorktree(root, cwd);
      session.update({ folderGone: true, gitFolder: null });
    }
    session.queue.clear();
    session.run = null;
    session.update({ closedAt: session.row.closedAt ?? Date.now(), suspended: false });
    return { status: 'closed', committed: saved?.committed ?? false, branch: session.row.branch };
  });
}

function checkRemovable(sessions: Sessions, session: Session) {
  const { cwd, name, ownWorktree } = session.row;
  if (!ownWorktree) throw new Refusal(`"${name}" has no worktree of its own to remove. Nothing was changed.`);
  requireProjectFolder(session.root);
  const other = sessions.list().find((each) => each !== session && each.row.cwd === cwd && each.state !== 'closed');
  if (other) throw new Refusal(`"${other.row.name}" also works in that worktree. Close it first.`);
}

async function takeLastSnapshot(session: Session) {
  if (session.row.expired) return;
  try {
    await (await session.recording()).takeBaseline();
  } finally {
    await session.stopWatching();
  }
}
