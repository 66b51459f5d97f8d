import type { Stats } from 'node:fs';
import { isBefore } from '../objects/stamps';
import type { FileEntry } from './listing';

/**
 * Tells a file that was moved into view from one that was written there or renamed. It was born before the last
 * capture that may have begun a turn, and that capture saw it under no name.
 */
export class MovedInDetector {
  private since = 0;
  /** The inodes that have left their names since then, each with its `movedIn`. */
  private readonly departed = new Map<number, number | undefined>();

  startOver(since: number): void {
    this.since = since;
    this.departed.clear();
  }

  /** A birth time of 0 is unknown, and a file with a second link is no only copy. */
  isOld({ birthtimeMs, nlink }: Stats): boolean {
    return birthtimeMs > 0 && nlink === 1 && isBefore(birthtimeMs, this.since);
  }

  /** A move sets the change time. Without one, an old file is a write that the watcher missed. */
  mayHaveMoved({ ctimeMs }: Stats): boolean {
    return !isBefore(ctimeMs, this.since);
  }

  depart({ inode, movedIn }: FileEntry): void {
    this.departed.set(inode, movedIn);
  }

  /** The `movedIn` of an old file under a new name. Ask once the scan has seen which names have gone. */
  markOf({ inode }: FileEntry, now: number): number | undefined {
    return this.departed.has(inode) ? this.departed.get(inode) : now;
  }
}
