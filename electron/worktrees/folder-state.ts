import { existsSync, readdirSync } from 'node:fs';
import path from 'node:path';
import { statusOf } from '../git';
import { isHalfDeleted } from './deletions';
import { isReplaced } from './folder-identity';
import { folderLacksWork } from './last-work';
import type { WorktreeOwner } from './owner';

export const isCheckout = (folder: string) => existsSync(path.join(folder, '.git'));

/** An emptied folder is as good as gone, and so are what a delete could not finish and a folder made in its place. */
export function folderIsGone(session: WorktreeOwner): boolean {
  const { cwd, folderGone, ownWorktree } = session.row;
  if (isCheckout(cwd)) return false;
  if (ownWorktree && isHalfDeleted(session)) return true;
  return folderGone || !existsSync(cwd) || readdirSync(cwd).length === 0 || isReplaced(session);
}

/** Whether the folder is an untouched checkout that lacks the last snapshot's work, as after a crash in a rebuild. */
export async function awaitsRescue(session: WorktreeOwner): Promise<boolean> {
  const { latest, ownWorktree, onlyCopy } = session.row;
  if (!ownWorktree || !latest || !(onlyCopy || isReplaced(session))) return false;
  const git = await session.git();
  const now = await git.resolve('HEAD');
  const head = await (await session.store()).head(latest);
  const then = (head && (await git.resolve(head))) || (await git.resolve(session.row.baseCommit));
  return !!now && now === then && (await statusOf(git)).length === 0 && folderLacksWork(session);
}
