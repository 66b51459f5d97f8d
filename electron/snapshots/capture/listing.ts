import type { Stats } from 'node:fs';
import { childOf, ROOT, splitBytes, withSlash, type BytePath } from '../../base/byte-paths';
import { nextSlice, sliceIsOver } from '../../base/scheduling';
import type { ObjectWriter } from '../objects/object-writer';
import type { Permissions } from '../objects/permissions';
import type { UnseenReason } from '../objects/snapshot';
import { EMPTY_TREE, encodeTree, MODE, type TreeEntry } from '../objects/trees';

/** What a folder held when it was last scanned, kept in memory so that a capture reads only what changed. */
export type ListingEntry = FileEntry | Directory | Unseen;

export interface FileEntry {
  kind: 'file';
  /** Empty until the file has been read. */
  blob: string;
  mode: string;
  bits: number;
  /** The blob of its extended attributes, if it has any. */
  attributes?: string;
  /** The file's stat data when it was read. Empty where the next scan must read it again. */
  stamp: string;
  /** 0 until it is known. */
  inode: number;
  /** Its device and inode, if it has hard links. */
  link?: string;
  /** As in a snapshot. */
  movedIn?: number;
}

export interface Unseen {
  kind: 'unseen';
  /** A socket, pipe or device is `special`, and counts as ignored in a snapshot. */
  reason: UnseenReason | 'special';
  directory: boolean;
  reproducible: boolean;
  /** Of an ignored path that no tool can make again, to know it under another name. */
  identity?: string;
  /** The path's stat data when it was left out. */
  stamp: string;
}

export const isSpecial = (stats: Stats) => !stats.isFile() && !stats.isDirectory() && !stats.isSymbolicLink();

/** How much of a directory the next scan looks at. Each level includes those before it. */
export const ScanDepth = { nothing: 0, below: 1, entries: 2, everything: 3, afresh: 4 } as const;

export interface Directory {
  kind: 'directory';
  entries: Map<BytePath, ListingEntry>;
  bits: number;
  /** Empty if it has none. */
  attributes: string;
  /** The directory's stat data when it was listed. While that holds, no name in it has come or gone. */
  stamp: string;
  inode: number;
  /** When this inode was first found under this name. */
  placedAt: number;
  /** The text of its `.gitignore`; undefined before the first scan. */
  rules: string | undefined;
  repository: boolean;
  depth: number;
  /** Undefined when something in or below it has changed. */
  summary: Summary | undefined;
}

type PathMetadata =
  | { path: BytePath; unseen: UnseenReason; reproducible: boolean; identity?: string }
  | { path: BytePath; movedIn: number }
  | { path: BytePath; bits: number }
  | { path: BytePath; link: string }
  | { path: BytePath; attributes: string }
  | { path: BytePath; repository: true };

export interface Summary {
  tree: string;
  attributes: string;
  /** What a git tree cannot say about this directory and all below it. */
  metadata: PathMetadata[];
  /** The `movedIn` of all files below it, if they have the same. */
  movedIn?: number;
}

export const newFile = (blob = '', mode = MODE.file): FileEntry => ({
  kind: 'file',
  blob,
  mode,
  bits: 0,
  stamp: '',
  inode: 0,
});

export const newDirectory = (): Directory => ({
  kind: 'directory',
  entries: new Map(),
  bits: 0,
  attributes: '',
  stamp: '',
  inode: 0,
  placedAt: Infinity,
  rules: undefined,
  repository: false,
  depth: ScanDepth.afresh,
  summary: undefined,
});

export function raiseScanDepth(directory: Directory, depth: number) {
  directory.depth = Math.max(directory.depth, depth);
}

/** Has the next scan look at a path. A directory that was `replaced` is scanned and watched afresh. */
export function markChanged(top: Directory, path: BytePath, replaced: boolean): void {
  const names = splitBytes(path, '/');
  let directory = top;
  for (const [index, name] of names.entries()) {
    const entry = directory.entries.get(name);
    const last = index === names.length - 1;
    if (entry?.kind === 'directory' && last && replaced) raiseScanDepth(entry, ScanDepth.afresh);
    if (entry?.kind !== 'directory' || last) return raiseScanDepth(directory, ScanDepth.entries);
    raiseScanDepth(directory, ScanDepth.below);
    directory = entry;
  }
}

/** The entry at a path, or the entry above it that is no directory, with whether it is the former. */
export function find(top: Directory, path: BytePath): { entry: ListingEntry | undefined; exact: boolean } {
  let entry: ListingEntry | undefined = top;
  for (const name of splitBytes(path, '/')) {
    if (entry?.kind !== 'directory') return { entry, exact: false };
    entry = entry.entries.get(name);
  }
  return { entry, exact: true };
}

/** Writes the trees of the directories that changed. */
export function summarise(top: Directory, writer: ObjectWriter, permissions: Permissions): Promise<Summary> {
  const visit = async (directory: Directory, dir: BytePath): Promise<Summary> => {
    if (sliceIsOver()) await nextSlice();
    const entries: TreeEntry[] = [];
    const attributed: TreeEntry[] = [];
    const marks = new Set<number | undefined>();
    let metadata: PathMetadata[] = dir && directory.repository ? [{ path: dir, repository: true }] : [];
    for (const [name, entry] of directory.entries) {
      if (entry.kind === 'unseen') {
        const path = childOf(dir, entry.directory ? withSlash(name) : name);
        metadata.push({
          path,
          unseen: entry.reason === 'special' ? 'ignored' : entry.reason,
          reproducible: entry.reproducible,
          identity: entry.identity,
        });
      } else if (entry.kind === 'file') {
        entries.push({ name, mode: entry.mode, id: entry.blob });
        if (entry.attributes) attributed.push({ name, mode: MODE.file, id: entry.attributes });
        marks.add(entry.movedIn);
        if (entry.movedIn) metadata.push({ path: childOf(dir, name), movedIn: entry.movedIn });
        if (entry.link) metadata.push({ path: childOf(dir, name), link: entry.link });
        const bits = permissions.unusual(entry.mode, entry.bits);
        if (bits !== undefined) metadata.push({ path: childOf(dir, name), bits });
      } else {
        const below = entry.summary ?? (await visit(entry, childOf(dir, name)));
        for (const item of below.metadata) metadata.push(item);
        const empty = below.tree === EMPTY_TREE;
        if (!empty) entries.push({ name, mode: MODE.tree, id: below.tree });
        if (below.attributes !== EMPTY_TREE) attributed.push({ name, mode: MODE.tree, id: below.attributes });
        if (!empty) marks.add(below.movedIn);
        const bits = empty ? entry.bits : permissions.unusual(MODE.tree, entry.bits);
        if (bits !== undefined) metadata.push({ path: childOf(dir, withSlash(name)), bits });
        const { attributes } = entry;
        if (attributes !== directory.attributes) metadata.push({ path: childOf(dir, name), attributes });
      }
    }
    const [movedIn] = dir && marks.size === 1 ? marks : [];
    // Otherwise every later snapshot would list each file of an unpacked archive.
    if (movedIn) metadata = [...metadata.filter((item) => !('movedIn' in item)), { path: withSlash(dir), movedIn }];
    const tree = await writer.add('tree', encodeTree(entries), EMPTY_TREE);
    const attributes = attributed.length > 0 ? await writer.add('tree', encodeTree(attributed)) : EMPTY_TREE;
    return (directory.summary = { tree, attributes, metadata, movedIn });
  };
  return top.summary ? Promise.resolve(top.summary) : visit(top, ROOT);
}
