import { readFileSync, statSync } from 'node:fs';
import type { Session } from './session';

const RECORD = 'folder';

/** A new folder often gets the inode of the one just deleted. Where there is no birth time, ctime stands in for it. */
function identityOf(folder: string) {
  const stats = statSync(folder, { throwIfNoEntry: false });
  return stats ? `${stats.ino} ${stats.birthtimeMs === stats.ctimeMs ? '' : stats.birthtimeMs}` : null;
}

function recorded({ files }: Session) {
  try {
    return readFileSync(files.pathOf(RECORD), 'utf8');
  } catch {
    return null;
  }
}

/** Whether another folder stands where the last snapshot was taken. */
export function isReplaced(session: Session): boolean {
  const [then, now] = [recorded(session)?.split(' '), identityOf(session.row.cwd)?.split(' ')];
  return !!then && !!now && then.some((part, index) => part && now[index] && part !== now[index]);
}

export async function noteFolder(session: Session): Promise<void> {
  const identity = identityOf(session.row.cwd);
  if (identity && identity !== recorded(session)) await session.files.write(RECORD, identity);
}
