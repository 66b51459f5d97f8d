import type { FileVersion } from '../../../shared/snapshots';
import {
  childOf,
  decodeBytes,
  relativeTo,
  ROOT,
  splitBytes,
  toText,
  withSlash,
  type BytePath,
} from '../../base/byte-paths';
import { Refusal } from '../../base/refusal';
import { parseEdits, type Edit } from '../../git';
import type { ObjectWriter } from './object-writer';
import { asDamage, type Objects } from './objects';

export const MODE = { file: '100644', executable: '100755', link: '120000', tree: '40000', submodule: '160000' };
export const EMPTY_TREE = '4b825dc642cb6eb9a060e54bf8d69288fbee4904';
export const EMPTY_BLOB = 'e69de29bb2d1d6434b8b29ae775ad8c2e48c5391';

export interface TreeEntry {
  name: BytePath;
  mode: string;
  id: string;
}

const sortKey = ({ name, mode }: TreeEntry) => (mode === MODE.tree ? withSlash(name) : name);

export function encodeTree(entries: TreeEntry[]): Buffer {
  const sorted = entries.toSorted((a, b) => (sortKey(a) < sortKey(b) ? -1 : 1));
  const bytes = Buffer.allocUnsafe(sorted.reduce((sum, { mode, name }) => sum + mode.length + name.length + 22, 0));
  let end = 0;
  for (const { mode, name, id } of sorted) {
    end += bytes.write(`${mode} ${name}\0`, end, 'latin1');
    end += bytes.write(id, end, 'hex');
  }
  return bytes;
}

export async function readTree(objects: Objects, id: string): Promise<Map<BytePath, TreeEntry>> {
  const bytes = await objects.read('tree', id);
  const entries = new Map<BytePath, TreeEntry>();
  for (let start = 0; start < bytes.length;) {
    const space = bytes.indexOf(32, start);
    const end = bytes.indexOf(0, space);
    const name = decodeBytes(bytes, space + 1, end);
    const mode = bytes.toString('latin1', start, space);
    start = end + 21;
    entries.set(name, { name, mode, id: bytes.toString('hex', end + 1, start) });
  }
  return entries;
}

/** Finds files and directories in one tree, and reads each of its directories once. */
export function entryFinder(objects: Objects, tree: string) {
  const read = new Map<string, Map<BytePath, TreeEntry>>();
  return async (path: BytePath): Promise<TreeEntry | undefined> => {
    let entry: TreeEntry | undefined = { name: ROOT, mode: MODE.tree, id: tree };
    for (const name of splitBytes(path, '/')) {
      if (entry?.mode !== MODE.tree) return undefined;
      const entries: Map<BytePath, TreeEntry> = read.get(entry.id) ?? (await readTree(objects, entry.id));
      read.set(entry.id, entries);
      entry = entries.get(name);
    }
    return entry;
  };
}

export function fileFinder(objects: Objects, tree: string) {
  const findEntry = entryFinder(objects, tree);
  return async (path: BytePath): Promise<FileVersion | null> => {
    const entry = await findEntry(path);
    return entry && entry.mode !== MODE.tree ? { blob: entry.id, mode: entry.mode } : null;
  };
}

/** Up to this many differing directories, reading them is quicker than starting git. */
const FEW_DIRECTORIES = 40;

/** In the order of their paths. */
export async function diffTrees(objects: Objects, from: string, to: string): Promise<Edit[]> {
  const edits: Edit[] = [];
  const directories = from === to ? [] : [{ dir: ROOT, ids: [from, to] }];
  for (const { dir, ids } of directories) {
    if (directories.length > FEW_DIRECTORIES) {
      return parseEdits(await objects.git.fields(['diff-tree', '-r', '-z', '--no-renames', from, to]).catch(asDamage));
    }
    const [before, after] = [await readTree(objects, ids[0]!), await readTree(objects, ids[1]!)];
    for (const name of new Set([...before.keys(), ...after.keys()])) {
      const sides = [before.get(name), after.get(name)];
      if (sides[0]?.id === sides[1]?.id && sides[0]?.mode === sides[1]?.mode) continue;
      const path = childOf(dir, name);
      const trees = sides.map((entry) => (entry?.mode === MODE.tree ? entry.id : EMPTY_TREE));
      if (trees[0] !== trees[1]) directories.push({ dir: path, ids: trees });
      const [old = null, now = null] = sides.map((entry) =>
        entry && entry.mode !== MODE.tree ? { blob: entry.id, mode: entry.mode } : null,
      );
      if (old ?? now) edits.push({ path, before: old, after: now });
    }
  }
  return edits.sort((a, b) => (a.path < b.path ? -1 : 1));
}

/** The tree in which each edited path holds its `after`. */
export function editTree(objects: Objects, writer: ObjectWriter, tree: string, edits: Edit[]): Promise<string> {
  const edit = async (dir: BytePath, id: string, inside: Edit[]): Promise<string> => {
    const entries = await readTree(objects, id);
    const files: TreeEntry[] = [];
    const below = new Map<BytePath, Edit[]>();
    for (const one of inside) {
      const [name = ROOT, deeper] = splitBytes(relativeTo(dir, one.path), '/', 2);
      if (deeper !== undefined) (below.get(name) ?? below.set(name, []).get(name))?.push(one);
      else if (one.after) files.push({ name, mode: one.after.mode, id: one.after.blob });
      else entries.delete(name);
    }
    const clash = (name: BytePath) =>
      new Refusal(
        `${toText(childOf(dir, name))} changed between a file and a folder, so it cannot be restored in part. Nothing was changed.`,
      );
    for (const [name, group] of below) {
      const old = entries.get(name);
      if (old && old.mode !== MODE.tree) throw clash(name);
      const subtree = await edit(childOf(dir, name), old?.id ?? EMPTY_TREE, group);
      if (subtree === EMPTY_TREE) entries.delete(name);
      else entries.set(name, { name, mode: MODE.tree, id: subtree });
    }
    for (const file of files) {
      if (entries.get(file.name)?.mode === MODE.tree) throw clash(file.name);
      entries.set(file.name, file);
    }
    return writer.add('tree', encodeTree([...entries.values()]), id);
  };
  return edit(ROOT, tree, edits);
}
