import { ancestorsOf, type BytePath } from '../../base/byte-paths';
import type { Objects } from '../objects/objects';
import type { Permissions } from '../objects/permissions';
import { listedDirectories, type Snapshot } from '../objects/snapshot';
import { diffTrees, EMPTY_TREE, MODE } from '../objects/trees';
import type { FileState } from '../restore/plan';

/** All that it takes to write a snapshot out into an empty folder. */
export interface Layout extends Pick<Snapshot, 'unseen' | 'position' | 'nested'> {
  files: Map<BytePath, FileState>;
  /** With their permission bits. */
  directories: Map<BytePath, number>;
}

export async function readLayout(objects: Objects, permissions: Permissions, snapshot: Snapshot): Promise<Layout> {
  const files = new Map<BytePath, FileState>();
  for (const { path, after } of await diffTrees(objects, EMPTY_TREE, snapshot.files)) {
    if (after) files.set(path, { ...after, bits: permissions.bits(after.mode, snapshot.permissions.get(path)) });
  }
  const directories = new Map(listedDirectories(snapshot).filter(([path]) => path));
  const usual = permissions.bits(MODE.tree, undefined);
  for (const path of [...files.keys(), ...directories.keys()]) {
    for (const dir of ancestorsOf(path)) if (!directories.has(dir)) directories.set(dir, usual);
  }
  return { files, directories, unseen: snapshot.unseen, position: snapshot.position, nested: snapshot.nested };
}
