import { realpathSync, type Stats } from 'node:fs';
import {
  childOf,
  onDisk,
  parentOf,
  readEntries,
  statOf,
  targetStatOf,
  withoutSlash,
  withSlash,
  type BytePath,
} from '../../base/byte-paths';
import { contains } from '../../base/paths';
import { nextSlice, sliceIsOver } from '../../base/scheduling';
import { isKind, liesInOutput, looksBuilt } from './output-names';
import { Markers } from './reproducible';
import { isNamedAsSettings } from './settings-names';

/** Ignored folders can be huge. This many names count as near the top. */
const NEAR_NAMES = 5000;

export interface IgnoredFile {
  root: string;
  path: BytePath;
  stats: Stats;
  isFar: boolean;
}

/** As when `data` in each worktree is a link to the main checkout's. The folder's own files are no ignored ones. */
export function linksToFolder(root: string, path: BytePath): boolean {
  const link = onDisk(root, path);
  if (path.endsWith('/') || !targetStatOf(link)?.isDirectory()) return false;
  try {
    const [own, target] = [realpathSync(root), realpathSync(link)];
    return !contains(own, target) && !contains(target, own);
  } catch {
    return false;
  }
}

interface WalkOptions {
  /** Gets each directory near the top before it is listed. */
  watch?: (dir: BytePath) => void;
  /** The files far from the top that an earlier walk found. With them, no directory is listed there. */
  far?: BytePath[];
  /** Takes logs too, and every file far from the top. */
  all?: boolean;
}

/**
 * The files at and below the ignored `tops` that somebody may have written, those nearest the top first. Far from the top,
 * it takes only those that are named as settings. It goes no deeper into build output than its top.
 */
export async function listIgnoredFiles(root: string, tops: BytePath[], { watch, far, all }: WalkOptions = {}) {
  const markers = new Markers(root);
  const files: IgnoredFile[] = [];
  const near = tops.map((path) => (linksToFolder(root, path) ? withSlash(path) : path));
  const beyond = new Set(far);
  for (const queue of [near, beyond]) {
    for (const path of queue) {
      if (sliceIsOver()) await nextSlice();
      const [name, isFar] = [withoutSlash(path), queue === beyond];
      if (name === path) {
        const isBusy = !all && isKind(path, 'log', 'transient');
        const isBuilt = looksBuilt(path) && !isKind(path, 'data');
        const stats = isBusy || isBuilt ? undefined : targetStatOf(onDisk(root, path));
        if (stats?.isFile() && !markers.marks(path)) files.push({ root, path, stats, isFar });
        beyond.delete(path);
        continue;
      }
      if (liesInOutput(withSlash(parentOf(name))) || markers.marks(name)) continue;
      // A checkout in an ignored folder, such as another session's, is not this folder's.
      if (statOf(onDisk(root, childOf(name, '.git')))) continue;
      if (near.length < NEAR_NAMES) watch?.(name);
      else if (far) continue;
      for (const one of await readEntries(root, name).catch(() => [])) {
        const child = childOf(name, one.isDirectory() ? withSlash(one.name) : one.name);
        if (near.length < NEAR_NAMES) near.push(child);
        else if (!far && (all || one.isDirectory() || isNamedAsSettings(one.name))) beyond.add(child);
      }
    }
  }
  return files;
}
