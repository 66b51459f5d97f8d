import { statSync } from 'node:fs';
import type { WorktreeOwner } from './owner';

const RECORD = 'folder';

const statFolder = ({ row }: WorktreeOwner) => statSync(row.cwd, { throwIfNoEntry: false });

const recorded = ({ files }: WorktreeOwner) => files.readNow(RECORD);

/** Whether another folder stands where the last snapshot was taken. A new one often gets the old one's inode. */
export function isReplaced(session: WorktreeOwner): boolean {
  const [inode, birth] = recorded(session)?.split(' ') ?? [];
  const stats = statFolder(session);
  return !!stats && !!inode && (inode !== String(stats.ino) || (!!birth && birth !== String(stats.birthtimeMs)));
}

export async function noteFolder(session: WorktreeOwner): Promise<void> {
  const stats = statFolder(session);
  // A system with no birth times reports ctime in their place.
  const identity = stats && `${stats.ino} ${stats.birthtimeMs === stats.ctimeMs ? '' : stats.birthtimeMs}`;
  if (identity && identity !== recorded(session)) await session.files.write(RECORD, identity);
}
