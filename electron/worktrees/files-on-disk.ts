import fs, { type Stats } from 'node:fs';
import {
  childOf,
  onDisk,
  readEntries,
  readNames,
  ROOT,
  withoutSlash,
  withSlash,
  type BytePath,
} from '../base/byte-paths';
import { digestOf } from '../base/digest';
import { Markers } from '../snapshots';

type DiskPath = string | Buffer;

export const PACKAGE_FOLDERS = /(^|\/)(node_modules|\.?venv|\.tox|Pods|vendor|site-packages)\//;

/** What lies in the place of a worktree that is gone. A folder's name ends in a slash. */
export async function leftovers(folder: string): Promise<BytePath[]> {
  const names = fs.existsSync(folder) ? await readNames(folder, ROOT) : [];
  return names.map((name) => (fs.lstatSync(onDisk(folder, name)).isDirectory() ? withSlash(name) : name));
}

/** The files and links at or below `top` that no marker vouches for. Throws at a folder that cannot be read. */
export async function* unmarkedFiles(root: string, top: BytePath): AsyncGenerator<[BytePath, Stats]> {
  const markers = new Markers(root);
  const pending = markers.covers(withoutSlash(top)) ? [] : [withoutSlash(top)];
  for (let file = pending.pop(); file !== undefined; file = pending.pop()) {
    const stats = await fs.promises.lstat(onDisk(root, file));
    // A socket or a pipe holds nothing.
    if (stats.isFile() || stats.isSymbolicLink()) yield [file, stats];
    if (!stats.isDirectory()) continue;
    for (const name of (await readNames(root, file)).sort()) {
      if (!markers.marks(childOf(file, name))) pending.push(childOf(file, name));
    }
  }
}

/** The topmost folders at or below `top` that hold no file, outside packages and what a marker vouches for. */
export async function emptyFolders(root: string, top: BytePath): Promise<BytePath[]> {
  const markers = new Markers(root);
  const visit = async (folder: BytePath): Promise<BytePath[]> => {
    if (PACKAGE_FOLDERS.test(withSlash(folder)) || markers.marks(folder) || folder.endsWith('/.git')) return [];
    const found: BytePath[] = [];
    let isEmpty = true;
    for (const entry of await readEntries(root, folder)) {
      const child = childOf(folder, entry.name);
      const below = entry.isDirectory() ? await visit(child) : [];
      if (entry.isDirectory() ? below[0] !== withSlash(child) : entry.isFile() || entry.isSymbolicLink())
        isEmpty = false;
      found.push(...below);
    }
    return isEmpty ? [withSlash(folder)] : found;
  };
  return top.endsWith('/') && !markers.covers(withoutSlash(top)) ? visit(withoutSlash(top)) : [];
}

/** A file's bytes or a link's target, one character a byte. */
export const contentOf = (place: DiskPath): Promise<string> =>
  fs.lstatSync(place).isSymbolicLink() ? fs.promises.readlink(place, 'latin1') : fs.promises.readFile(place, 'latin1');

/** Whether two files have the same bytes, or two links the same target. */
export async function sameContent(one: DiskPath, other: DiskPath): Promise<boolean> {
  const { lstat, readlink } = fs.promises;
  try {
    const [a, b] = await Promise.all([lstat(one), lstat(other)]);
    if (a.dev === b.dev && a.ino === b.ino && a.nlink > 1) return true;
    if (a.isSymbolicLink() && b.isSymbolicLink())
      return (await readlink(one, 'latin1')) === (await readlink(other, 'latin1'));
    return a.isFile() && b.isFile() && a.size === b.size && (await digestOf(one)) === (await digestOf(other));
  } catch {
    return false;
  }
}

/** The first bytes of ELF, Mach-O and Windows programs. */
const PROGRAM = /^(.ELF|[\xce\xcf]\xfa\xed\xfe|MZ\x90)/;

export async function isProgram(place: DiskPath): Promise<boolean> {
  const file = await fs.promises.open(place).catch(() => null);
  if (!file) return false;
  const { buffer } = await file.read(Buffer.alloc(4)).finally(() => file.close());
  return PROGRAM.test(buffer.toString('latin1'));
}
