import { open } from 'node:fs/promises';
import { isAbsence } from '../../base/byte-paths';

/** By this age the system has written a file out by itself. */
const WRITEBACK_MS = 40_000;
const AT_ONCE = 32;

async function syncFile(file: string): Promise<void> {
  try {
    const handle = await open(file, 'r+');
    await handle.sync().finally(() => handle.close());
  } catch (error) {
    // Garbage collection has packed it, and git syncs packs.
    if (!isAbsence(error)) throw error;
  }
}

/** Loose objects that a power cut could still take. A capture does not wait for the disk, but a restore must. */
export class Unsynced {
  /** When each was written, oldest first. */
  private readonly files = new Map<string, number>();

  add(file: string): void {
    this.dropOld();
    this.files.set(file, performance.now());
  }

  async sync(): Promise<void> {
    this.dropOld();
    const files = [...this.files.keys()];
    for (let start = 0; start < files.length; start += AT_ONCE) {
      await Promise.all(files.slice(start, start + AT_ONCE).map(syncFile));
    }
    for (const file of files) this.files.delete(file);
  }

  private dropOld(): void {
    for (const [file, at] of this.files) {
      if (performance.now() - at < WRITEBACK_MS) break;
      this.files.delete(file);
    }
  }
}
