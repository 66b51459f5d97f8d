import Database from 'libsql';
import { existsSync, statSync, truncateSync } from 'node:fs';
import { Refusal } from './refusal';

export class EngineRunning extends Refusal {}

/**
 * Makes this the only engine of a data folder, and returns the function that ends that.
 * It is a SQLite lock because the system drops those when their process dies, so none is ever stale.
 */
export function lockDataFolder(lockFile: string): () => void {
  const lock = new Database(lockFile, { timeout: 0 });
  try {
    lock.exec('BEGIN EXCLUSIVE');
  } catch (error) {
    lock.close();
    const { code } = error as { code?: string };
    // The file never holds anything, so bytes in it are only damage.
    if (/^SQLITE_(NOTADB|CORRUPT)/.test(code ?? '') && statSync(lockFile).size > 0) {
      truncateSync(lockFile);
      return lockDataFolder(lockFile);
    }
    if (code === 'SQLITE_BUSY') {
      throw new EngineRunning('Turnwise is already running on this data folder. Stop it first with `turnwise stop`.');
    }
    throw error;
  }
  return () => {
    lock.exec('ROLLBACK');
    lock.close();
  };
}

export function isLocked(lockFile: string): boolean {
  try {
    if (existsSync(lockFile)) lockDataFolder(lockFile)();
    return false;
  } catch (error) {
    if (error instanceof EngineRunning) return true;
    throw error;
  }
}
