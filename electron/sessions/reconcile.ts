import { existsSync, readdirSync } from 'node:fs';
import { realpath } from 'node:fs/promises';
import path from 'node:path';
import { gitOrNull } from './repository';
import type { Session } from './session';
import { locateWorktree } from './worktree';

/** An emptied folder is as good as gone. */
export const folderExists = (folder: string) =>
  existsSync(path.join(folder, '.git')) || (existsSync(folder) && readdirSync(folder).length > 0);

const movedTo = ({ row }: Session) => row.gitFolder && locateWorktree(row.gitFolder);

/** Whether the disk no longer agrees with what is stored of the session's folder. */
export function folderSurprises(session: Session): boolean {
  const { cwd, expired, folderGone } = session.row;
  return !expired && (folderGone ? folderExists(cwd) || !!movedTo(session) : !folderExists(cwd));
}

/** Follows a folder that was moved, deleted or put back from outside. Call it from within the session's `operations`. */
export async function reconcileFolder(session: Session, root: string): Promise<void> {
  if (!folderSurprises(session)) return;
  const { cwd, folderGone, pinned } = session.row;
  if (!folderGone) {
    // Nothing that the agent did from here on could be recorded.
    if (session.state !== 'closed') await session.halt('Its folder was moved or deleted.');
    await session.stopWatching();
  }
  const found = folderExists(cwd) ? cwd : movedTo(session);
  if (found) return session.update({ cwd: await realpath(found), folderGone: false, onlyCopy: false });
  const onlyCopy = await holdsUnsavedWork(session, root).catch(() => true);
  session.update({ folderGone: true, onlyCopy, pinned: pinned || onlyCopy });
}

/** Whether the last snapshot has a change that neither the session's branch nor its base holds. */
async function holdsUnsavedWork(session: Session, root: string) {
  const { first, latest, branch, baseBranch, ownWorktree } = session.row;
  if (!first || !latest) return false;
  // The user's own checkout may have held such work before the session began.
  if (!ownWorktree) return true;
  const changes = (await (await session.store()).changes(first, latest)).filter((one) => !path.isAbsolute(one.path));
  for (const ref of [branch, baseBranch]) {
    const listing = ref && (await gitOrNull(root, 'ls-tree', '-r', '-z', ref));
    if (listing === null) continue;
    const committed = new Map(listing.split('\0').map((entry) => [entry.slice(entry.indexOf('\t') + 1), entry]));
    const holds = ({ path: file, after }: (typeof changes)[number]) =>
      committed.get(file) === (after ? `${after.mode} blob ${after.blob}\t${file}` : undefined);
    if (changes.every(holds)) return false;
  }
  return changes.length > 0;
}
