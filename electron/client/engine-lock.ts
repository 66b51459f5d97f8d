import { existsSync, readFileSync, rmSync, statSync, truncateSync, writeFileSync } from 'node:fs';
import { Refusal } from '../base/refusal';
import { openSqlite } from '../base/sqlite';

export class EngineRunning extends Refusal {}

/**
 * Makes this the only engine of a data folder, and returns the function that ends that.
 * It is a SQLite lock because the system drops those when their process dies, so none is ever stale.
 */
function lockDataFolder(lockFile: string): () => void {
  const lock = openSqlite(lockFile, { timeout: 0 });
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

/** Takes the lock for an engine, and notes its process, which has no endpoint while it starts and stops. */
export function lockForEngine(lockFile: string): () => void {
  const unlock = lockDataFolder(lockFile);
  try {
    writeFileSync(pidFile(lockFile), String(process.pid));
  } catch {
    // On a full disk the engine must still start, so that the user can free space.
  }
  return () => {
    rmSync(pidFile(lockFile), { force: true });
    unlock();
  };
}

const pidFile = (lockFile: string) => `${lockFile}.pid`;

/** The process of the engine that holds the lock, if that is known. */
export function holderOf(lockFile: string): number | null {
  const file = pidFile(lockFile);
  return (isLocked(lockFile) && existsSync(file) && Number(readFileSync(file, 'utf8'))) || null;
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
