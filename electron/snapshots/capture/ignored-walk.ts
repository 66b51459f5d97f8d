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

const MOST_NAMES = 5000;

export interface IgnoredFile {
  root: string;
  path: BytePath;
  stats: Stats;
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

/**
 * The files at and below the ignored `tops` that somebody may have written, those nearest the top first. It goes no deeper
 * into build output than its top. Each directory goes to `watch` before it is listed.
 */
export async function listIgnoredFiles(root: string, tops: BytePath[], watch?: (dir: BytePath) => void) {
  const markers = new Markers(root);
  const paths = tops.map((path) => (linksToFolder(root, path) ? withSlash(path) : path));
  const files: IgnoredFile[] = [];
  for (const path of paths) {
    if (sliceIsOver()) await nextSlice();
    const name = withoutSlash(path);
    if (name === path) {
      const isOutput = isKind(path, 'log', 'transient') || (looksBuilt(path) && !isKind(path, 'data'));
      const stats = isOutput ? undefined : targetStatOf(onDisk(root, path));
      if (stats?.isFile() && !markers.marks(path)) files.push({ root, path, stats });
    } else if (paths.length < MOST_NAMES && !liesInOutput(withSlash(parentOf(name))) && !markers.marks(name)) {
      // A checkout in an ignored folder, such as another session's, is not this folder's.
      if (statOf(onDisk(root, childOf(name, '.git')))) continue;
      watch?.(name);
      const entries = (await readEntries(root, name).catch(() => [])).slice(0, MOST_NAMES);
      for (const one of entries) paths.push(childOf(name, one.isDirectory() ? withSlash(one.name) : one.name));
    }
  }
  return files;
}
