import { setTimeout as delay } from 'node:timers/promises';

const PAUSES_MS = [10, 20, 40, 80, 160, 320, 640, 1280];

/** Windows refuses to move or replace a file that a program has open, and a virus scanner opens every new one. */
export const isHeldOpen = (error: unknown, platform: string = process.platform) =>
  platform === 'win32' && ['EPERM', 'EBUSY', 'EACCES'].includes((error as NodeJS.ErrnoException).code ?? '');

/** Tries again while a file is held open. Whatever makes `move` safe belongs inside it, since time passes in between. */
export async function whenFree<T>(move: () => T | Promise<T>, platform: string = process.platform): Promise<T> {
  for (const pause of PAUSES_MS) {
    try {
      return await move();
    } catch (error) {
      if (!isHeldOpen(error, platform)) throw error;
    }
    await delay(pause);
  }
  return move();
}

/** For a move under a lock that cannot be held across an `await`. It blocks the thread while it waits. */
export function whenFreeSync<T>(move: () => T, platform: string = process.platform): T {
  for (const pause of PAUSES_MS) {
    try {
      return move();
    } catch (error) {
      if (!isHeldOpen(error, platform)) throw error;
    }
    Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, pause);
  }
  return move();
}
