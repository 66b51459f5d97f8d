import { realpath } from 'node:fs/promises';
import { log } from '../base/log';
import type { SessionRow } from '../db';
import { UserGit } from '../git';
import { branchLacksWork, folderIsGone, isCheckout, locateWorktree, rewindDeletion, unheldWork } from '../worktrees';
import type { LockedSession, Session } from './session';

const movedTo = ({ row }: Session) => row.gitFolder && locateWorktree(row.gitFolder);

/** False where `needsReconciling` would be. It takes a row alone, so that closed sessions need not be loaded. */
export const mayNeedReconciling = (row: Pick<SessionRow, 'cwd' | 'folderGone' | 'gitFolder'>) =>
  isCheckout(row.cwd) ? row.folderGone : !row.folderGone || !!row.gitFolder;

/** Whether the disk no longer agrees with what is stored of the session's folder. */
export function needsReconciling(session: Session): boolean {
  const { expired, folderGone } = session.row;
  return !expired && (folderGone ? !folderIsGone(session) || !!movedTo(session) : folderIsGone(session));
}

/** Follows a folder that was moved, deleted or put back from outside. */
export async function reconcileFolder(session: LockedSession): Promise<void> {
  if (!needsReconciling(session)) return;
  const { cwd, folderGone, pinned, ownWorktree } = session.row;
  if (!folderGone) {
    log`a session's folder was moved or deleted`;
    // Nothing that the agent did from here on could be recorded.
    if (session.state !== 'closed') await session.halt('Its folder was moved or deleted.');
    await session.stopWatching();
  }
  const found = isCheckout(cwd) ? cwd : movedTo(session);
  if (found) {
    // `onlyCopy` stands until a snapshot has shown what this folder has of the work.
    const gitFolder = ownWorktree
      ? await UserGit.in(found)
          .gitFolder()
          .catch(() => null)
      : null;
    const isOurs = !!gitFolder && !!locateWorktree(gitFolder);
    return session.update({ cwd: await realpath(found), folderGone: false, ...(isOurs && { gitFolder }) });
  }
  session.update({ folderGone: true, onlyCopy: !!session.row.latest });
  await rewindDeletion(session).catch(console.error);
  const unheld = await unheldWork(session).then(
    ({ edits }) => edits.length > 0,
    () => true,
  );
  const onlyCopy = unheld || (ownWorktree && (await branchLacksWork(session).catch(() => true)));
  session.update({ onlyCopy, pinned: pinned || unheld });
}
