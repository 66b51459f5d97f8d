import { stat, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { toText, withSlash } from '../../../base/byte-paths';
import { inTemporaryFolder } from '../../../base/temporary-folder';
import { MODE, type Layout } from '../../../snapshots';

/** This many new files with the same permissions, and none with others, show a umask and no choice. */
const UMASK_FILES = 3;
/** What the two common umasks give a folder. */
const [STANDARD, GROUP_WRITABLE] = [0o755, 0o775];

/** A file's bits as a folder made with the same umask has them. Git holds whether it is executable. */
const asFolder = (bits: number) => (bits & 0o666) | ((bits & 0o444) >> 2);

function bitsIn({ files, directories }: Layout): Map<string, number> {
  const bits = new Map<string, number>();
  for (const [path, file] of files) if (file.mode !== MODE.link) bits.set(toText(path), asFolder(file.bits));
  // Windows gives a folder no execute bits.
  for (const [path, own] of directories) bits.set(toText(withSlash(path)), own & 0o111 ? own : asFolder(own));
  return bits;
}

const bitsOfCheckout = () =>
  inTemporaryFolder(async (folder) => {
    await writeFile(join(folder, 'new'), '');
    return asFolder((await stat(join(folder, 'new'))).mode);
  });

/**
 * The paths that have got permissions which a checkout would not give them. Those that were `written` may have theirs
 * from a umask. Folders end in a slash.
 */
export async function findLeftPermissions(start: Layout, now: Layout, written: Set<string>): Promise<string[]> {
  const [before, after, usual] = [bitsIn(start), bitsIn(now), await bitsOfCheckout()];
  const ofNew = [...written].flatMap((path) => (before.has(path) || path.endsWith('/') ? [] : (after.get(path) ?? [])));
  const byUmask = [
    GROUP_WRITABLE,
    ...(ofNew.length >= UMASK_FILES && new Set(ofNew).size === 1 ? ofNew.slice(0, 1) : []),
  ];
  const isOrdinary = (path: string, bits: number) =>
    [before.get(path), usual, STANDARD].includes(bits) || (written.has(path) && byUmask.includes(bits));
  return [...after].flatMap(([path, bits]) => (isOrdinary(path, bits) ? [] : path));
}
