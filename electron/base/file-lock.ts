import { statSync, truncateSync } from 'node:fs';
import { openSqlite } from './sqlite';

/**
 * Takes a lock between processes, and returns the function that gives it up. Null if another holds it.
 * It is a SQLite lock because the system drops those when their process dies, so none is ever stale.
 */
export function tryLock(lockFile: string): (() => void) | null {
  const lock = openSqlite(lockFile, { timeout: 0 });
  try {
    // A journal on disk would need room, which a full disk lacks.
    lock.exec('PRAGMA journal_mode = MEMORY; BEGIN EXCLUSIVE');
  } catch (error) {
    lock.close();
    const { code } = error as { code?: string };
    // The file never holds anything, so bytes in it are only damage.
    if (/^SQLITE_(NOTADB|CORRUPT)/.test(code ?? '') && statSync(lockFile).size > 0) {
      truncateSync(lockFile);
      return tryLock(lockFile);
    }
    if (code === 'SQLITE_BUSY') return null;
    throw error;
  }
  return () => {
    lock.exec('ROLLBACK');
    lock.close();
  };
}
