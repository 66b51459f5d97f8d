import { childOf, onDisk, readEntries, statOf, withoutSlash, withSlash, type BytePath } from '../../base/byte-paths';
import { isIgnored, type Snapshot } from '../objects/snapshot';
import { looksLikeSettings, mayHoldSettings } from './output-names';
import { Markers } from './reproducible';

/** Those nearest the top. More than that in ignored folders are data, and not settings. */
const MOST_NAMES = 5000;

/**
 * When an ignored file such as `.env` or `local/db.yml` was last written, or 0. Each ignored directory that is looked
 * into goes to `watch` first.
 */
export async function settingsWrittenAt(root: string, snapshot: Snapshot, watch: (dir: BytePath) => void) {
  const markers = new Markers(root);
  const paths = [...snapshot.unseen.keys()].filter((path) => isIgnored(snapshot, path));
  let newest = 0;
  for (const path of paths) {
    const dir = withoutSlash(path);
    if (dir === path) {
      const time = looksLikeSettings(path) ? (statOf(onDisk(root, path))?.mtimeMs ?? 0) : 0;
      // A date in the future would outdate every run.
      if (time <= Date.now() + 1) newest = Math.max(newest, time);
    } else if (paths.length < MOST_NAMES && mayHoldSettings(path) && !markers.marks(dir)) {
      watch(dir);
      for (const entry of (await readEntries(root, dir).catch(() => [])).slice(0, MOST_NAMES))
        paths.push(childOf(dir, entry.isDirectory() ? withSlash(entry.name) : entry.name));
    }
  }
  return newest;
}
