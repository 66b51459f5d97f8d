import { lstatSync, type Stats } from 'node:fs';
import { childOf, onDisk, ROOT, type BytePath } from '../../base/byte-paths';
import { nextSlice, sliceIsOver } from '../../base/scheduling';
import type { Directory, FileEntry } from './listing';

/** Notes, during one scan, which entries of a listing are names of one file. */
export class HardLinks {
  private readonly newlyLinked = new Set<number>();

  constructor(private readonly context: { root: string; distrust(path: BytePath): void }) {}

  /** Says whether the entry's link has changed. */
  update(file: FileEntry, path: BytePath, stats: Stats, isUnchanged: boolean): boolean {
    const before = file.link;
    if (stats.nlink > 1) {
      // A write through another name sends no event for this one.
      this.context.distrust(path);
      if (!before || !isUnchanged) file.link = this.linkOf(path);
    } else if (before) file.link = undefined;
    if (file.link && file.link !== before) this.newlyLinked.add(stats.ino);
    return file.link !== before;
  }

  /** Nor does any event name a file that has gained a link in another directory. */
  async findOtherNames(directory: Directory, dir = ROOT): Promise<void> {
    if (this.newlyLinked.size === 0) return;
    if (sliceIsOver()) await nextSlice();
    for (const [name, entry] of directory.entries) {
      if (entry.kind === 'directory') {
        await this.findOtherNames(entry, childOf(dir, name));
        if (!entry.summary) directory.summary = undefined;
      } else if (entry.kind === 'file' && !entry.link && this.newlyLinked.has(entry.inode)) {
        this.context.distrust(childOf(dir, name));
        entry.link = this.linkOf(childOf(dir, name));
        directory.summary = undefined;
      }
    }
  }

  private linkOf(path: BytePath): string | undefined {
    try {
      // On Windows, two inodes can round to the same number.
      const stats = lstatSync(onDisk(this.context.root, path), { bigint: true });
      return stats.isFile() && stats.nlink > 1 ? `${stats.dev} ${stats.ino}` : undefined;
    } catch {
      // The file has just gone, which the next capture sees.
      return undefined;
    }
  }
}
