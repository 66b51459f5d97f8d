import { readFileSync } from 'node:fs';
import path from 'node:path';
import { writeAtomicallySync } from '../../base/atomic-write';
import { whenFreeSync } from '../../base/when-free';

/** Content can be out of sight for a while: in a patch, a rebase, a detached commit or an editor's undo. */
export const GRACE_MS = 30 * 24 * 60 * 60 * 1000;

/** Notes that just these charts match nothing now, and gives the time since which each has not. */
export function noteStale(folder: string, keys: string[]): Map<string, number> {
  const file = path.join(folder, 'stale.json');
  let known = new Map<string, number>();
  try {
    known = new Map(Object.entries(JSON.parse(readFileSync(file, 'utf8')) as Record<string, number>));
  } catch {
    // Without a record, the wait begins anew.
  }
  const since = new Map(keys.map((key) => [key, known.get(key) ?? Date.now()]));
  if (since.size !== known.size || keys.some((key) => !known.has(key)))
    whenFreeSync(() => writeAtomicallySync(file, JSON.stringify(Object.fromEntries(since))));
  return since;
}
