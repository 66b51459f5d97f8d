import { ancestorsOf, childOf, withSlash, type BytePath } from '../../base/byte-paths';
import { mergeAttributes } from '../attributes/attributes';
import { inheritedAttributes } from '../attributes/inherited';
import type { Objects } from '../objects/objects';
import { listedDirectories, type Snapshot } from '../objects/snapshot';
import { diffTrees, EMPTY_TREE, entryFinder, MODE } from '../objects/trees';
import type { Reversal } from './plan';

/** Takes back what changed in the attributes of directories that were there throughout. Lists that in `result`. */
export async function planDirectoryAttributes(objects: Objects, { pre, post, now }: Reversal, result: Snapshot) {
  const versions = (dir: BytePath) =>
    [pre, post, now].map(({ directoryAttributes }) => inheritedAttributes(directoryAttributes, dir));
  const steps = new Map<BytePath, string>();
  const settled = new Map<BytePath, string>();
  for (const top of new Set([...pre.directoryAttributes.keys(), ...post.directoryAttributes.keys()])) {
    if (settled.has(top) || versions(top)[0] === versions(top)[1]) continue;
    const [before, after] = [await directoriesAt(objects, pre, top), await directoriesAt(objects, post, top)];
    for (const dir of await directoriesAt(objects, now, top)) {
      const [first = '', last = '', present = ''] = versions(dir);
      const wanted = before.has(dir) && after.has(dir) ? (mergeAttributes(first, last, present) ?? '') : present;
      settled.set(dir, wanted);
      if (wanted !== present) steps.set(dir, wanted);
    }
  }
  // All below a changed directory are listed, since they no longer have what they would inherit.
  if (steps.size > 0) result.directoryAttributes = new Map([...now.directoryAttributes, ...settled]);
  return [...steps];
}

/** `top` and all directories below it. */
async function directoriesAt(objects: Objects, snapshot: Snapshot, top: BytePath) {
  const entry = await entryFinder(objects, snapshot.files)(top);
  const files = entry?.mode === MODE.tree ? await diffTrees(objects, EMPTY_TREE, entry.id) : [];
  const all = [
    ...files.flatMap(({ path }) => ancestorsOf(childOf(top, path))),
    ...listedDirectories(snapshot).map(([dir]) => dir),
  ];
  return new Set(all.filter((dir) => withSlash(dir).startsWith(withSlash(top))));
}
