import type { FileChange, FileVersion } from '../../../shared/snapshots';
import type { Objects } from '../objects/objects';
import type { Snapshot } from '../objects/snapshot';
import { MODE } from '../objects/trees';
import { listChanges } from './changes';

/** Whether a program could have made any change to a file between two snapshots without a write that the system counts. */
export async function hasBytelessChange(objects: Objects, from: Snapshot, to: Snapshot): Promise<boolean> {
  const earlierMoves = new Set(from.movedIn.values());
  if ([...to.movedIn.values()].some((at) => !earlierMoves.has(at))) return true;
  for (const change of await listChanges(objects, from, to)) if (await isByteless(objects, change)) return true;
  return false;
}

async function isByteless(objects: Objects, { status, before, after, added, binary }: FileChange) {
  if (status === 'renamed' || !after || after.mode === MODE.link || (before && before.mode !== after.mode)) return true;
  // It may have been lengthened with zeros, or written through a memory map.
  if (binary && before) return true;
  if (added > 1) return false;
  const read = (version: FileVersion | null) => (version ? objects.read('blob', version.blob) : Buffer.alloc(0));
  const [old, now] = [await read(before), await read(after)];
  // It was made empty, or cut short.
  return old.subarray(0, now.length).equals(now);
}
