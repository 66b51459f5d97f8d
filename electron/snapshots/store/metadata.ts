import { hasRealParents, onDisk, statOf, type BytePath } from '../../base/byte-paths';
import { nextSlice, sliceIsOver } from '../../base/scheduling';
import { writeAttributes } from '../objects/attributes';
import { inheritedAttributes, writeDirectoryMetadata } from '../objects/directory-metadata';
import type { Objects } from '../objects/objects';
import { gitModeOf, type Permissions } from '../objects/permissions';
import { attributesFinder, listedDirectories, type Snapshot } from '../objects/snapshot';
import { diffTrees, EMPTY_TREE } from '../objects/trees';
import { readLayout } from './layout';

/** Gives the paths of a new checkout what a snapshot has of them and git does not: attributes and permissions. */
export async function applyMetadata(objects: Objects, permissions: Permissions, snapshot: Snapshot, root: string) {
  const realStat = (path: BytePath) => (hasRealParents(root, path) ? statOf(onDisk(root, path)) : undefined);

  const findAttributes = attributesFinder(objects, snapshot);
  const attributed = (await diffTrees(objects, EMPTY_TREE, snapshot.attributes)).map(({ path }) => path);
  for (const path of new Set([...attributed, ...snapshot.permissions.keys()])) {
    if (sliceIsOver()) await nextSlice();
    const stats = realStat(path);
    if (!stats?.isFile()) continue;
    const blob = await findAttributes(path);
    const bits = permissions.bits(gitModeOf(stats), snapshot.permissions.get(path));
    writeAttributes(onDisk(root, path), blob ? String(await objects.read('blob', blob)) : null, bits);
  }

  const { directoryAttributes } = snapshot;
  const directories =
    directoryAttributes.size > 0
      ? (await readLayout(objects, permissions, snapshot)).directories
      : listedDirectories(snapshot);
  for (const [dir, bits] of directories) {
    if (sliceIsOver()) await nextSlice();
    if (!realStat(dir)?.isDirectory()) continue;
    writeDirectoryMetadata(onDisk(root, dir), bits, inheritedAttributes(directoryAttributes, dir));
  }
}
