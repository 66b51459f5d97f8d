// A sweep only reads, so captures may run beside it. It stands still until `giveWay` resolves.
import { setImmediate } from 'node:timers/promises';
import { childOf, onDisk, ROOT, statOf, type BytePath } from '../../base/byte-paths';
import { objectId } from '../objects/objects';
import { RawReader } from '../objects/raw-reader';
import { stampOf, statDataIn } from '../objects/stamps';
import type { Directory, FileEntry } from './listing';

/** Short, since a key that comes during a sweep waits for the rest of a slice. */
const SLICE_MS = 2;
/** How much is compared by content. */
const MOST_FILES = 1000;
const MOST_BYTES = 64 << 20;

type GiveWay = () => Promise<void>;

/** The paths whose stat data differs from a listing's, whatever the watcher says. */
export async function sweep(root: string, top: Directory, giveWay: GiveWay): Promise<BytePath[]> {
  const differing: BytePath[] = [];
  await walk(top, giveWay, (path, { stamp }) => {
    if (stamp !== stampAt(root, path)) differing.push(path);
  });
  return differing;
}

/**
 * The files whose content differs from a listing's although their stat data does not, with their ctimes. Only the first
 * write to a page of a memory map sets a file's times, so those that were changed last are the ones to read.
 */
export async function findRewritten(root: string, top: Directory, giveWay: GiveWay): Promise<Map<BytePath, number>> {
  const rewritten = new Map<BytePath, number>();
  const [reader, slice] = [new RawReader(), new Slice(giveWay)];
  let bytes = 0;
  for (const { path, file } of await newestFiles(top, giveWay)) {
    if (slice.isOver) await slice.next();
    // During a capture, a file's blob can lag behind its stamp.
    await giveWay();
    const { stamp, blob, mode } = file;
    if (!stamp) continue;
    try {
      const content = await reader.read(onDisk(root, path), mode);
      bytes += content.length;
      if ((await objectId('blob', content)) !== blob && stampAt(root, path) === stamp)
        rewritten.set(path, statDataIn(stamp).ctimeMs);
    } catch {
      // Its stat data has changed too.
    }
    if (bytes >= MOST_BYTES) break;
  }
  return rewritten;
}

async function newestFiles(top: Directory, giveWay: GiveWay) {
  const files: { path: BytePath; file: FileEntry; time: number }[] = [];
  const trim = () => void files.sort((a, b) => b.time - a.time).splice(MOST_FILES);
  await walk(top, giveWay, (path, file) => {
    if (file.kind !== 'file' || !file.stamp) return;
    if (files.push({ path, file, time: statDataIn(file.stamp).ctimeMs }) === 2 * MOST_FILES) trim();
  });
  trim();
  return files;
}

async function walk(top: Directory, giveWay: GiveWay, visit: (path: BytePath, entry: FileEntry | Directory) => void) {
  const directories: [BytePath, Directory][] = [[ROOT, top]];
  const slice = new Slice(giveWay);
  for (const [dir, { entries }] of directories) {
    for (const [name, entry] of entries) {
      if (entry.kind === 'unseen') continue;
      if (slice.isOver) await slice.next();
      const path = childOf(dir, name);
      visit(path, entry);
      if (entry.kind === 'directory') directories.push([path, entry]);
    }
  }
}

class Slice {
  private ends = 0;

  constructor(private readonly giveWay: GiveWay) {}

  get isOver(): boolean {
    return performance.now() > this.ends;
  }

  async next(): Promise<void> {
    await setImmediate();
    await this.giveWay();
    this.ends = performance.now() + SLICE_MS;
  }
}

function stampAt(root: string, path: BytePath): string | undefined {
  try {
    const stats = statOf(onDisk(root, path));
    return stats && stampOf(stats);
  } catch {
    return undefined;
  }
}
