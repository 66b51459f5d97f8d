import type { ObjectWriter } from './object-writer';
import { childOf, type BytePath } from './paths';
import type { Permissions } from './permissions';
import { nextSlice, sliceIsOver } from './scheduling';
import type { UnseenReason } from './snapshot';
import { EMPTY_TREE, encodeTree, MODE, type TreeEntry } from './trees';

/** What a folder held when it was last scanned, kept in memory so that a capture reads only what changed. */
export type Entry = FileEntry | Directory | Unseen;

export interface FileEntry {
  kind: 'file';
  /** Empty until the file has been read. */
  blob: string;
  mode: string;
  bits: number;
  /** Its stat data when it was read. Empty where the next scan must read it again. */
  stamp: string;
  /** The number of the capture that first admitted this name; 0 if it came from outside. */
  since: number;
}

export interface Unseen {
  kind: 'unseen';
  reason: UnseenReason;
  directory: boolean;
  since: number;
}

/** How much of a directory the next scan looks at. Each level includes those before it. */
export const Look = { nothing: 0, below: 1, entries: 2, everything: 3, afresh: 4 } as const;

export interface Directory {
  kind: 'directory';
  entries: Map<BytePath, Entry>;
  bits: number;
  /** Its stat data when it was listed. While that holds, no name in it has come or gone. */
  stamp: string;
  /** The text of its `.gitignore`; undefined before the first scan. */
  rules: string | undefined;
  repository: boolean;
  look: number;
  /** Undefined when something in or below it has changed. */
  summary: Summary | undefined;
}

type Remark =
  | { path: BytePath; unseen: UnseenReason }
  | { path: BytePath; bits: number }
  | { path: BytePath; repository: true };

export interface Summary {
  tree: string;
  /** What a git tree cannot say about this directory and all below it. */
  remarks: Remark[];
}

export const newFile = (blob = '', mode = MODE.file): FileEntry => ({
  kind: 'file',
  blob,
  mode,
  bits: 0,
  stamp: '',
  since: 0,
});

export const newDirectory = (): Directory => ({
  kind: 'directory',
  entries: new Map(),
  bits: 0,
  stamp: '',
  rules: undefined,
  repository: false,
  look: Look.afresh,
  summary: undefined,
});

export function raise(directory: Directory, look: number) {
  directory.look = Math.max(directory.look, look);
}

/** Has the next scan look at a path. A directory that was `replaced` is scanned and watched afresh. */
export function markChanged(top: Directory, path: BytePath, replaced: boolean): void {
  const names = path.split('/');
  let directory = top;
  for (const [index, name] of names.entries()) {
    const entry = directory.entries.get(name);
    const last = index === names.length - 1;
    if (entry?.kind === 'directory' && last && replaced) raise(entry, Look.afresh);
    if (entry?.kind !== 'directory' || last) return raise(directory, Look.entries);
    raise(directory, Look.below);
    directory = entry;
  }
}

/** Has the next scan capture a file if it exists, even where ignore rules match it. */
export function include(top: Directory, path: BytePath): void {
  const names = path.split('/');
  let directory = top;
  for (const [index, name] of names.entries()) {
    const last = index === names.length - 1;
    let entry = directory.entries.get(name);
    if (entry?.kind !== (last ? 'file' : 'directory')) {
      entry = last ? newFile() : newDirectory();
      directory.entries.set(name, entry);
      raise(directory, Look.entries);
    }
    directory.summary = undefined;
    raise(directory, Look.below);
    if (entry.kind === 'directory') directory = entry;
    else entry.since = 0;
  }
}

/** The entry at a path, or the entry above it that is no directory, with whether it is the former. */
export function find(top: Directory, path: BytePath): { entry: Entry | undefined; exact: boolean } {
  let entry: Entry | undefined = top;
  for (const name of path.split('/')) {
    if (entry?.kind !== 'directory') return { entry, exact: false };
    entry = entry.entries.get(name);
  }
  return { entry, exact: true };
}

/** Whether an entry holds anything that was admitted by capture number `settled`, and so outlasts ignore rules. */
export function isSettled(entry: Entry, settled: number): boolean {
  if (entry.kind === 'directory') return [...entry.entries.values()].some((inner) => isSettled(inner, settled));
  return entry.since <= settled && (entry.kind === 'file' || entry.reason !== 'ignored');
}

/** Writes the trees of the directories that changed. */
export function summarise(top: Directory, writer: ObjectWriter, permissions: Permissions): Promise<Summary> {
  const visit = async (directory: Directory, dir: BytePath): Promise<Summary> => {
    if (sliceIsOver()) await nextSlice();
    const entries: TreeEntry[] = [];
    const remarks: Remark[] = dir && directory.repository ? [{ path: dir, repository: true }] : [];
    for (const [name, entry] of directory.entries) {
      if (entry.kind === 'unseen') {
        remarks.push({ path: childOf(dir, entry.directory ? `${name}/` : name), unseen: entry.reason });
      } else if (entry.kind === 'file') {
        entries.push({ name, mode: entry.mode, id: entry.blob });
        const bits = permissions.unusual(entry.mode, entry.bits);
        if (bits !== undefined) remarks.push({ path: childOf(dir, name), bits });
      } else {
        const below = entry.summary ?? (await visit(entry, childOf(dir, name)));
        for (const remark of below.remarks) remarks.push(remark);
        const empty = below.tree === EMPTY_TREE;
        if (!empty) entries.push({ name, mode: MODE.tree, id: below.tree });
        const bits = empty ? entry.bits : permissions.unusual(MODE.tree, entry.bits);
        if (bits !== undefined) remarks.push({ path: childOf(dir, `${name}/`), bits });
      }
    }
    return (directory.summary = { tree: await writer.add('tree', encodeTree(entries), EMPTY_TREE), remarks });
  };
  return top.summary ? Promise.resolve(top.summary) : visit(top, '');
}
