import { createHash } from 'node:crypto';
import path from 'node:path';
import { decodeBytes, ROOT, splitBytes, toBytes, type BytePath } from '../../base/byte-paths';
import type { Objects } from '../objects/objects';
import { readSnapshot, whyUnseen } from '../objects/snapshot';
import { MODE, readTree, type TreeEntry } from '../objects/trees';

const MAX_LINKS = 8;

function once<T>(read: (id: string) => Promise<T>) {
  const cache = new Map<string, Promise<T>>();
  return (id: string) => cache.get(id) ?? cache.set(id, read(id)).get(id)!;
}

/** Finds the SHA-256 of files in many snapshots, through their links, and reads what they share once. */
export function fileHasher(objects: Objects) {
  const snapshotOf = once((id) => readSnapshot(objects, id));
  const treeOf = once((id) => readTree(objects, id));
  const hashOf = once(async (id) =>
    createHash('sha256')
      .update(await objects.read('blob', id))
      .digest('hex'),
  );

  /** Null for a file that was not there, and `unseen` if the snapshot cannot say. */
  async function find(id: string, file: BytePath, links = 0): Promise<string | null> {
    const snapshot = await snapshotOf(id);
    if (whyUnseen(snapshot, file)) return 'unseen';
    const names = splitBytes(file, '/');
    let entry: TreeEntry | undefined = { name: ROOT, mode: MODE.tree, id: snapshot.files };
    for (const [depth, name] of names.entries()) {
      entry = entry?.mode === MODE.tree ? (await treeOf(entry.id)).get(name) : undefined;
      if (entry?.mode !== MODE.link) continue;
      const target = decodeBytes(await objects.read('blob', entry.id));
      return links < MAX_LINKS ? find(id, path.posix.join(...names.with(depth, target)) as BytePath, links + 1) : null;
    }
    return entry && entry.mode !== MODE.tree ? hashOf(entry.id) : null;
  }

  return (snapshot: string, file: string) => find(snapshot, toBytes(file));
}
