import fs from 'node:fs';
import { ancestorsOf, hasRealParents, onDisk, statOf, withSlash, type BytePath } from '../../base/byte-paths';
import { nextSlice, sliceIsOver } from '../../base/scheduling';
import { writeAttributes } from '../attributes/attributes';
import { inheritedAttributes } from '../attributes/inherited';
import type { Objects } from '../objects/objects';
import { gitModeOf, type Permissions } from '../objects/permissions';
import { attributesFinder, listedDirectories, type Snapshot } from '../objects/snapshot';
import { diffTrees, EMPTY_TREE } from '../objects/trees';
import { linkOver } from '../restore/hard-links';
import { readLayout } from './layout';

/** Gives the paths of a new checkout what a snapshot has of them and git does not: attributes, permissions, hard links and empty directories. */
export async function applyMetadata(objects: Objects, permissions: Permissions, snapshot: Snapshot, root: string) {
  const realStat = (path: BytePath) => (hasRealParents(root, path) ? statOf(onDisk(root, path)) : undefined);

  const owner = fs.statSync(root);
  const findAttributes = attributesFinder(objects, snapshot);
  const attributed = (await diffTrees(objects, EMPTY_TREE, snapshot.attributes)).map(({ path }) => path);
  for (const path of new Set([...attributed, ...snapshot.permissions.keys()])) {
    if (sliceIsOver()) await nextSlice();
    const stats = realStat(path);
    if (!stats?.isFile()) continue;
    const blob = await findAttributes(path);
    const bits = permissions.bits(gitModeOf(stats), snapshot.permissions.get(path));
    writeAttributes(onDisk(root, path), blob ? String(await objects.read('blob', blob)) : null, bits, owner);
  }

  for (const names of snapshot.links) {
    const [first, ...others] = names.filter((path) => realStat(path)?.isFile());
    const read = (path: BytePath) => fs.promises.readFile(onDisk(root, path));
    for (const path of others) if ((await read(path)).equals(await read(first!))) linkOver(root, first!, path);
  }

  const { directoryAttributes } = snapshot;
  const directories =
    directoryAttributes.size > 0
      ? (await readLayout(objects, permissions, snapshot)).directories
      : listedDirectories(snapshot);
  // One that held only ignored files comes back with those, or not at all.
  const withUnseen = new Set([...snapshot.unseen.keys()].flatMap(ancestorsOf));
  const readOnly: [BytePath, number][] = [];
  for (const [dir, bits] of directories) {
    if (sliceIsOver()) await nextSlice();
    const place = onDisk(root, dir);
    const isEmpty = snapshot.permissions.has(withSlash(dir)) && !withUnseen.has(dir);
    if (isEmpty && hasRealParents(root, dir) && !statOf(place)) fs.mkdirSync(place);
    if (!realStat(dir)?.isDirectory()) continue;
    writeAttributes(place, inheritedAttributes(directoryAttributes, dir), bits | 0o700, owner);
    if ((bits & 0o700) !== 0o700 && !withUnseen.has(dir)) readOnly.push([dir, bits]);
  }
  for (const [dir, bits] of readOnly.sort(([a], [b]) => b.length - a.length))
    fs.chmodSync(onDisk(root, dir), bits | (realStat(dir)!.mode & 0o7000));
}
