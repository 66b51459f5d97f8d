import type { Stats } from 'node:fs';
import { isBefore } from '../../base/file-times';
import type { Directory, FileEntry } from './listing';

/** A file whose stat data a scan found changed. */
interface Sighting {
  birth: number;
  /** It was born before the span, and is new under its name. */
  bornBefore: boolean;
  /** It was last written before the span. A move from another disk keeps only that time. */
  datedBefore: boolean;
}

/**
 * Tells a file that was moved into view from one that was written there. The span is the time since the last capture
 * that may have begun a turn. A file was moved in if it is older than the span, and that capture held neither the file
 * nor its content. One that was unpacked, or copied with its date, looks the same.
 */
export class MovedInDetector {
  since = 0;
  /** The files that got their content in the span, with their birth times. */
  private written = new WeakMap<FileEntry, number>();
  /** The inodes that have left their names in the span. */
  private readonly departed = new Map<number, { movedIn?: number; birth?: number }>();
  /** The contents that the span began with and has written over or deleted, each with its `movedIn`. */
  private readonly replaced = new Map<string, number | undefined>();
  private readonly sightings = new Map<FileEntry, Sighting>();

  startOver(since: number): void {
    this.since = since;
    this.written = new WeakMap();
    for (const map of [this.departed, this.replaced, this.sightings]) map.clear();
  }

  /** A move sets the change time. Without one, an old file is a write that the watcher missed. */
  mayHaveMoved({ ctimeMs }: Stats): boolean {
    return !isBefore(ctimeMs, this.since);
  }

  /** Call before `file` takes on `stats`. `couldArrive` is asked only about an old file. */
  see(file: FileEntry, stats: Stats, isNew: boolean, couldArrive: () => boolean): void {
    // Where the store has lost a file's blob, reading it again is no news.
    if (this.since === 0 || !(isNew || file.blob)) return;
    const { ino, birthtimeMs: birth, mtimeMs, nlink } = stats;
    // Windows gives a file the birth time of the one whose name it takes.
    const isAnother = isNew || (file.inode !== ino && file.inode !== 0 && process.platform !== 'win32');
    // A birth time of 0 is unknown.
    const [born, dated] = [isAnother && birth > 0 && isBefore(birth, this.since), isBefore(mtimeMs, this.since)];
    // A file with a second link is no only copy.
    const counts = (born || dated) && nlink === 1 && couldArrive();
    if (file.inode && file.inode !== ino) this.depart(file);
    this.sightings.set(file, { birth, bornBefore: counts && born, datedBefore: counts && dated });
  }

  /** Call before `file` takes on another blob. */
  rewrite(file: FileEntry): void {
    const sighting = this.sightings.get(file);
    if (!sighting) return;
    this.keepContent(file);
    this.written.set(file, sighting.birth);
  }

  depart(file: FileEntry): void {
    this.departed.set(file.inode, { movedIn: file.movedIn, birth: this.written.get(file) });
    this.keepContent(file);
  }

  /** Sets `movedIn` on the files of a scan that has ended. A mark follows its file through renames and copies. */
  mark(top: Directory, now: number): void {
    const old: FileEntry[] = [];
    for (const [file, { birth, bornBefore, datedBefore }] of this.sightings) {
      if (!this.written.has(file)) continue;
      const left = this.departed.get(file.inode);
      // A new file may get the number of a deleted one.
      if (left && (bornBefore || (left.movedIn && left.birth === birth))) file.movedIn = left.movedIn;
      else if (bornBefore || datedBefore) old.push(file);
    }
    this.sightings.clear();
    if (old.length === 0) return;
    const held = new Map(this.replaced);
    this.findUnchanged(top, new Set(old.map(({ blob }) => blob)), held);
    for (const file of old) file.movedIn = held.has(file.blob) ? held.get(file.blob) : now;
  }

  private keepContent(file: FileEntry): void {
    if (file.blob && !this.written.has(file)) this.replaced.set(file.blob, file.movedIn);
  }

  private findUnchanged({ entries }: Directory, blobs: Set<string>, found: Map<string, number | undefined>): void {
    for (const entry of entries.values()) {
      if (entry.kind === 'directory') this.findUnchanged(entry, blobs, found);
      if (entry.kind === 'file' && blobs.has(entry.blob) && !this.written.has(entry))
        found.set(entry.blob, entry.movedIn);
    }
  }
}
