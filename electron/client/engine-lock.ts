import { existsSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tryLock } from '../base/file-lock';
import { Refusal } from '../base/refusal';

export class EngineRunning extends Refusal {}

/** Makes this the only engine of a data folder, and notes its process, which has no endpoint while it starts and stops. */
export function lockForEngine(lockFile: string): () => void {
  const unlock = tryLock(lockFile);
  if (!unlock)
    throw new EngineRunning('Turnwise is already running on this data folder. Stop it first with `turnwise stop`.');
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
  if (!existsSync(lockFile)) return false;
  const unlock = tryLock(lockFile);
  unlock?.();
  return !unlock;
}
