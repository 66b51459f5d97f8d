import { statSync } from 'node:fs';
import type { Session } from '../sessions/session';

const RECORD = 'folder';

const statFolder = ({ row }: Session) => statSync(row.cwd, { throwIfNoEntry: false });

const recorded = ({ files }: Session) => files.readNow(RECORD);

/** Whether another folder stands where the last snapshot was taken. A new one often gets the old one's inode. */
export function isReplaced(session: Session): boolean {
  const [inode, birth] = recorded(session)?.split(' ') ?? [];
  const stats = statFolder(session);
  return !!stats && !!inode && (inode !== String(stats.ino) || (!!birth && birth !== String(stats.birthtimeMs)));
}

export async function noteFolder(session: Session): Promise<void> {
  const stats = statFolder(session);
  // A system with no birth times reports ctime in their place.
  const identity = stats && `${stats.ino} ${stats.birthtimeMs === stats.ctimeMs ? '' : stats.birthtimeMs}`;
  if (identity && identity !== recorded(session)) await session.files.write(RECORD, identity);
}
