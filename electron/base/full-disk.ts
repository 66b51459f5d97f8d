import { randomBytes, randomUUID } from 'node:crypto';
import { mkdir, rm, writeFile } from 'node:fs/promises';
import path from 'node:path';
import { messageOf } from './refusal';

/** Enough for a few rows, refs and notes. */
const ROOM_BYTES = 256 * 1024;

/** As Node, git and SQLite say it. */
export const isDiskFull = (error: unknown) =>
  /\b(ENOSPC|EDQUOT)\b(?!: System limit)|no space left on device|disk quota exceeded|disk is full|out of diskspace/i.test(
    messageOf(error),
  );

/** It writes a file, since a count of free blocks knows nothing of quotas. */
export async function hasRoom(folder: string): Promise<boolean> {
  const file = path.join(folder, `turnwise-room-${randomUUID()}`);
  try {
    // A disk that compresses would make nothing of zeros.
    await writeFile(file, randomBytes(ROOM_BYTES));
    return true;
  } catch (error) {
    return !isDiskFull(error);
  } finally {
    await rm(file, { force: true }).catch(() => {});
  }
}

/** Holds some room in `folder` back, if there is any. Returns what lets go of it. */
export async function reserveRoom(folder: string): Promise<() => Promise<void>> {
  const file = path.join(folder, 'reserve');
  await mkdir(folder, { recursive: true, mode: 0o700 })
    .then(() => writeFile(file, randomBytes(ROOM_BYTES)))
    .catch(() => {});
  return () => rm(file, { force: true });
}
