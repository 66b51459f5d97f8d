// What differs between two snapshots and shows in no diff of their files.
import type { OtherChange } from '../../../shared/snapshots';
import { toText, withSlash, type BytePath } from '../../base/byte-paths';
import { inheritedAttributes } from '../attributes/inherited';
import { directoryFinder, relistedDirectories, type DirectoryState } from '../objects/directories';
import type { Objects } from '../objects/objects';
import type { Permissions } from '../objects/permissions';
import { linkLabels, type Snapshot } from '../objects/snapshot';
import { diffTrees, fileFinder } from '../objects/trees';

/** Tells the files that both snapshots hold with the same content and mode. */
function unchangedFinder(objects: Objects, from: Snapshot, to: Snapshot) {
  const [findBefore, findAfter] = [fileFinder(objects, from.files), fileFinder(objects, to.files)];
  return async (path: BytePath) => {
    const [before, after] = [await findBefore(path), await findAfter(path)];
    return !!before && before.blob === after?.blob && before.mode === after.mode;
  };
}

/** The unchanged files that were linked with another such file, or parted from one. */
export async function relinkedPaths(objects: Objects, from: Snapshot, to: Snapshot): Promise<BytePath[]> {
  const isUnchanged = unchangedFinder(objects, from, to);
  const found = new Set<BytePath>();
  for (const [{ links }, labelOf] of [[from, linkLabels(to)] as const, [to, linkLabels(from)] as const]) {
    for (const names of links.filter((some) => new Set(some.map(labelOf)).size > 1)) {
      const unchanged = [];
      for (const path of names) if (await isUnchanged(path)) unchanged.push(path);
      if (new Set(unchanged.map(labelOf)).size > 1) for (const path of unchanged) found.add(path);
    }
  }
  return [...found];
}

/** A directory that came or went with its files is no change of its own. */
function directoryChange(before: DirectoryState, after: DirectoryState): OtherChange['kind'] | undefined {
  if (before.bits === null) return after.bits === null || after.hasFiles ? undefined : 'added';
  if (after.bits === null) return before.hasFiles ? undefined : 'deleted';
  return before.bits === after.bits ? undefined : 'permissions';
}

export async function listOtherChanges(
  objects: Objects,
  permissions: Permissions,
  [from, to]: [Snapshot, Snapshot],
): Promise<OtherChange[]> {
  const found = new Map<BytePath, OtherChange['kind']>();
  const withOtherAttributes = new Set<BytePath>();
  if (!from.lacksAttributes && !to.lacksAttributes) {
    const isUnchanged = unchangedFinder(objects, from, to);
    for (const { path } of await diffTrees(objects, from.attributes, to.attributes)) {
      // A file with other permissions is in the diff.
      const hasSameBits = from.permissions.get(path) === to.permissions.get(path);
      if (hasSameBits && (await isUnchanged(path))) found.set(path, 'attributes');
    }
    for (const path of await relinkedPaths(objects, from, to)) found.set(path, 'hard-links');
    const [before, after] = [from.directoryAttributes, to.directoryAttributes];
    for (const dir of [...before.keys(), ...after.keys()])
      if (inheritedAttributes(before, dir) !== inheritedAttributes(after, dir)) withOtherAttributes.add(dir);
  }
  const finders = [from, to].map((snapshot) => directoryFinder(objects, permissions, snapshot));
  for (const dir of new Set([...relistedDirectories(from, to), ...withOtherAttributes])) {
    const [before, after] = await Promise.all(finders.map((find) => find(dir)));
    if (!before || !after) continue;
    const hasOthers = before.bits !== null && after.bits !== null && withOtherAttributes.has(dir);
    const kind = directoryChange(before, after) ?? (hasOthers && 'attributes');
    if (kind) found.set(withSlash(dir), kind);
  }
  return [...found].sort(([a], [b]) => (a < b ? -1 : 1)).map(([path, kind]) => ({ path: toText(path), kind }));
}
