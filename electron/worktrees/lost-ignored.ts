// No snapshot holds ignored files, so they go for good with a worktree that is deleted from outside.
import { onDisk, statOf, withoutSlash, type BytePath } from '../base/byte-paths';
import { isTransient, looksLikeOutput } from '../snapshots';
import { removalOf } from './last-work';
import type { WorktreeOwner } from './owner';

/** Call it before a rebuild. Its result names, after that, the ignored paths that did not come back. */
export async function followLostIgnored(session: WorktreeOwner): Promise<() => BytePath[]> {
  const { cwd, latest, folderGone } = session.row;
  if (!latest || !folderGone || (await removalOf(session))) return () => [];
  const { unseen } = await (await session.store()).layout(latest);
  const ignored = [...unseen].flatMap(([path, reason]) =>
    (reason === 'ignored' || reason === 'once-ignored') && !looksLikeOutput(path) && !isTransient(path) ? path : [],
  );
  return () => ignored.filter((path) => !statOf(onDisk(cwd, withoutSlash(path))));
}
