import fs, { type Dirent } from 'node:fs';
// A recursive delete takes each folder's entries in the order in which the system lists them, and spares none.
import { ancestorsOf, childOf, onDisk, ROOT, statOf, toBytes, type BytePath } from '../base/byte-paths';

const MOST_ENTRIES = 2000;

/** The listings that such a delete would start with: the folder's, its first entry's, and so on down. */
export type Listings = Map<BytePath, BytePath[]>;

export function readListings(root: string): Listings {
  const listings: Listings = new Map();
  for (let folder: BytePath | null = ROOT; folder !== null;) {
    const entries = entriesOf(root, folder);
    const parent: BytePath = folder;
    listings.set(
      folder,
      entries.map(({ name }) => childOf(parent, name)),
    );
    folder = entries[0]?.isDirectory() ? childOf(parent, entries[0].name) : null;
  }
  return listings;
}

/** `readdir` would sort them. */
function entriesOf(root: string, folder: BytePath) {
  const entries = [];
  try {
    const listing = fs.opendirSync(onDisk(root, folder), { encoding: 'latin1' });
    try {
      for (let entry; entries.length < MOST_ENTRIES && (entry = listing.readSync());) entries.push(entry);
    } finally {
      listing.closeSync();
    }
  } catch {
    // The folder is being deleted, or cannot be read.
  }
  return entries as Dirent<BytePath>[];
}

/** Whether `deleted` is the work of a recursive delete of `root`. It is `maybe` while only the first entry is gone. */
export function fitsRecursiveDelete(root: string, listings: Listings, deleted: BytePath[]): 'yes' | 'maybe' | 'no' {
  const isThere = (path: BytePath) => !!statOf(onDisk(root, path));
  if (!isThere(toBytes('.git'))) return 'yes';
  const touched = new Set(deleted.flatMap((file) => [...ancestorsOf(file), file]));
  const passed = (entries: BytePath[]) =>
    entries.slice(
      0,
      Math.max(
        0,
        entries.findLastIndex((one) => touched.has(one)),
      ),
    );
  if ([...listings.values()].some((entries) => passed(entries).some(isThere))) return 'no';
  const top = listings.get(ROOT) ?? [];
  const isHalfway = !!top[0] && touched.has(top[0]) && isThere(top[0]) && deleted.length > 1;
  return passed(top).length > 0 || isHalfway ? 'yes' : 'maybe';
}
