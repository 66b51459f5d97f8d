import { setImmediate } from 'node:timers/promises';
import { childOf, onDisk, ROOT, statOf, type BytePath } from '../../base/byte-paths';
import { stampOf } from '../objects/stamps';
import type { Directory } from './listing';

/** Short, since a key that comes during a sweep waits for the rest of a slice. */
const SLICE_MS = 2;

/**
 * The paths whose stat data differs from a listing's, whatever the watcher says. It only reads, so captures may run
 * beside it, and it stands still until `giveWay` resolves.
 */
export async function sweep(root: string, top: Directory, giveWay: () => Promise<void>): Promise<BytePath[]> {
  const differing: BytePath[] = [];
  const directories: [BytePath, Directory][] = [[ROOT, top]];
  let sliceEnds = 0;
  for (const [dir, { entries }] of directories) {
    for (const [name, entry] of entries) {
      if (entry.kind === 'unseen') continue;
      if (performance.now() > sliceEnds) {
        await setImmediate();
        await giveWay();
        sliceEnds = performance.now() + SLICE_MS;
      }
      const path = childOf(dir, name);
      if (entry.stamp !== stampAt(root, path)) differing.push(path);
      if (entry.kind === 'directory') directories.push([path, entry]);
    }
  }
  return differing;
}

function stampAt(root: string, path: BytePath): string | undefined {
  try {
    const stats = statOf(onDisk(root, path));
    return stats && stampOf(stats);
  } catch {
    return undefined;
  }
}
