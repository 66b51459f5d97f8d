import path from 'node:path';
import { toBytes } from '../../base/byte-paths';
import { ObjectWriter } from './object-writer';
import type { Objects } from './objects';
import { encodeTree, MODE, readTree } from './trees';

// A bundle is the snapshot of a session's own folder with those of its extra folders added, each under its root.
// Whatever reads only the main folder takes it for an ordinary snapshot.
const EXTRAS = toBytes('extras');

export async function writeBundle(objects: Objects, main: string, extras: Map<string, string>): Promise<string> {
  if (extras.size === 0) return main;
  const writer = new ObjectWriter(objects);
  const inner = [...extras].map(([root, id]) => ({ name: toBytes(encodeURIComponent(root)), mode: MODE.tree, id }));
  const entry = { name: EXTRAS, mode: MODE.tree, id: await writer.add('tree', encodeTree(inner)) };
  const bundle = await writer.add('tree', encodeTree([...(await readTree(objects, main)).set(EXTRAS, entry).values()]));
  await writer.flush();
  return bundle;
}

/** Each extra folder's snapshot, by its root. */
export async function readExtras(objects: Objects, snapshot: string): Promise<Map<string, string>> {
  const extras = (await readTree(objects, snapshot)).get(EXTRAS);
  const entries = extras ? [...(await readTree(objects, extras.id)).values()] : [];
  return new Map(entries.map(({ name, id }) => [decodeURIComponent(name), id]));
}

/** A file of an extra folder goes by its whole path: this, and then its path in that folder. */
export const prefixOf = (root: string) => `${root.replaceAll(path.sep, '/')}/`;

export function withPrefix<Item extends { path: string; oldPath?: string | null }>(prefix: string, item: Item): Item {
  return { ...item, path: prefix + item.path, ...(item.oldPath && { oldPath: prefix + item.oldPath }) };
}
