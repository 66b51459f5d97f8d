import { ancestorsOf, withoutSlash, withSlash, type BytePath } from '../../base/byte-paths';
import type { Objects } from './objects';
import type { Permissions } from './permissions';
import { whyUnseen, type Snapshot } from './snapshot';
import { entryFinder, MODE } from './trees';

export interface DirectoryState {
  /** Null if there is no such directory. */
  bits: number | null;
  /** It holds a file, seen or not. */
  hasFiles: boolean;
}

/** Finds what a snapshot knows of a directory. Undefined if it could not see the place. */
export function directoryFinder(objects: Objects, permissions: Permissions, snapshot: Snapshot) {
  const findEntry = entryFinder(objects, snapshot.files);
  let withUnseen: Set<BytePath> | undefined;
  return async (dir: BytePath): Promise<DirectoryState | undefined> => {
    if (whyUnseen(snapshot, withSlash(dir)) ?? whyUnseen(snapshot, dir)) return undefined;
    const inTree = (await findEntry(dir))?.mode === MODE.tree;
    withUnseen ??= new Set([...snapshot.unseen.keys()].flatMap(ancestorsOf));
    const bits = snapshot.permissions.get(withSlash(dir)) ?? (inTree ? permissions.bits(MODE.tree, undefined) : null);
    return { bits, hasFiles: inTree || withUnseen.has(dir) };
  };
}

/** The directories that the snapshots list differently. Any other has the same permissions, or came or went with files. */
export const relistedDirectories = (from: Snapshot, to: Snapshot): BytePath[] =>
  [...new Set([...from.permissions.keys(), ...to.permissions.keys()])].flatMap((key) =>
    key.endsWith('/') && from.permissions.get(key) !== to.permissions.get(key) ? withoutSlash(key) : [],
  );
