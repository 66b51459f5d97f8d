import { existsSync, readdirSync } from 'node:fs';
import { realpath } from 'node:fs/promises';
import path from 'node:path';
import { UserGit } from '../git/user-git';
import { isHalfDeleted, rewindDeletion } from '../worktrees/deletions';
import { isReplaced } from '../worktrees/folder-identity';
import { branchLacksWork, unheldWork } from '../worktrees/last-work';
import type { Session } from './session';
import { locateWorktree } from '../worktrees/worktree';

const isCheckout = (folder: string) => existsSync(path.join(folder, '.git'));

/** An emptied folder is as good as gone, and so are what a delete could not finish and a folder made in its place. */
export function folderIsGone(session: Session): boolean {
  const { cwd, folderGone, ownWorktree } = session.row;
  if (isCheckout(cwd)) return false;
  if (ownWorktree && isHalfDeleted(session)) return true;
  return folderGone || !existsSync(cwd) || readdirSync(cwd).length === 0 || isReplaced(session);
}

const movedTo = ({ row }: Session) => row.gitFolder && locateWorktree(row.gitFolder);

/** Whether the disk no longer agrees with what is stored of the session's folder. */
export function needsReconciling(session: Session): boolean {
  const { expired, folderGone } = session.row;
  return !expired && (folderGone ? !folderIsGone(session) || !!movedTo(session) : folderIsGone(session));
}

/** Follows a folder that was moved, deleted or put back from outside. Call it from within the session's `operations`. */
export async function reconcileFolder(session: Session): Promise<void> {
  if (!needsReconciling(session)) return;
  const { cwd, folderGone, pinned, ownWorktree } = session.row;
  if (!folderGone) {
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
