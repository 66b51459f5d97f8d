import { ancestorsOf, onDisk, statOf, withoutSlash, type BytePath } from '../../base/byte-paths';
import { fs } from '../../base/disk';
import { nextSlice, sliceIsOver } from '../../base/scheduling';
import { writeAttributes } from '../objects/attributes';
import type { Objects } from '../objects/objects';
import { gitModeOf, type Permissions } from '../objects/permissions';
import type { Snapshot } from '../objects/snapshot';
import { diffTrees, EMPTY_TREE } from '../objects/trees';

/** Gives the paths of a new checkout what a snapshot has of them and git does not: attributes and permissions. */
export async function applyMetadata(objects: Objects, permissions: Permissions, snapshot: Snapshot, root: string) {
  const stat = (path: BytePath) => statOf(onDisk(root, path));
  // A link on the way could lead out of the folder.
  const realStat = (path: BytePath) => (ancestorsOf(path).every((dir) => stat(dir)?.isDirectory()) ? stat(path) : null);

  for (const { path, after } of await diffTrees(objects, EMPTY_TREE, snapshot.attributes)) {
    if (sliceIsOver()) await nextSlice();
    if (after && realStat(path)?.isFile()) writeAttributes(onDisk(root, path), await objects.read('blob', after.blob));
  }
  for (const [listed, bits] of snapshot.permissions) {
    if (sliceIsOver()) await nextSlice();
    const path = withoutSlash(listed);
    const stats = realStat(path);
    if (path !== listed && stats?.isDirectory()) fs.chmodSync(onDisk(root, path), bits | 0o700);
    if (path === listed && stats?.isFile()) fs.chmodSync(onDisk(root, path), permissions.bits(gitModeOf(stats), bits));
  }
}
