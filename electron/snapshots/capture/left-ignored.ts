import { childOf, onDisk, readEntriesSync, statOf, withoutSlash, type BytePath } from '../../base/byte-paths';
import { isBefore } from '../../base/file-times';
import { nextSlice, sliceIsOver } from '../../base/scheduling';
import { isIgnored, type Snapshot } from '../objects/snapshot';
import { isTransient, looksLikeOutput } from './output-names';
import { Markers } from './reproducible';

/** A key may be waiting for the answer. Past this many directories it is yes. */
const MOST_DIRECTORIES = 2000;

/**
 * Whether a file may have left one of the paths that `start` ignored, `since` then. A move leaves no trace but a name
 * that is gone and the time of its directory.
 */
export async function mayHaveLeftIgnored(root: string, start: Snapshot, since: number): Promise<boolean> {
  const markers = new Markers(root);
  const directories: BytePath[] = [];
  try {
    for (const path of start.unseen.keys()) {
      const isDirectory = path.endsWith('/');
      // An empty directory counts as reproducible too, and may have been filled since.
      const isOutput = start.reproducible.has(path) && (!isDirectory || looksLikeOutput(path));
      if (isOutput || isTransient(path) || !isIgnored(start, path)) continue;
      const stats = statOf(onDisk(root, withoutSlash(path)));
      if (!stats || !isBefore(stats.birthtimeMs, since)) return true;
      if (isDirectory) directories.push(withoutSlash(path));
    }
    for (const dir of directories) {
      if (sliceIsOver()) await nextSlice();
      if (markers.marks(dir)) continue;
      if (directories.length > MOST_DIRECTORIES || !isBefore(statOf(onDisk(root, dir))!.mtimeMs, since)) return true;
      for (const entry of readEntriesSync(root, dir))
        if (entry.isDirectory()) directories.push(childOf(dir, entry.name));
    }
    return false;
  } catch {
    return true;
  }
}
