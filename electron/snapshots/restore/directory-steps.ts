import { withoutSlash, type BytePath } from '../../base/byte-paths';
import { whyUnseen, type Snapshot } from '../objects/snapshot';
import { entryFinder, MODE } from '../objects/trees';
import type { PlanContext, Reversal } from './plan';

/** The permission bits that a directory is to have, or null if it is to go once it is empty. */
export type DirectoryStep = [dir: BytePath, bits: number | null];

/** Takes back what a git tree cannot show: empty directories and directories' permissions. Lists that in `result`. */
export async function planDirectories(
  { objects, permissions }: PlanContext,
  { pre, post, now }: Reversal,
  result: Snapshot,
): Promise<DirectoryStep[]> {
  const reader = (snapshot: Snapshot) => {
    const find = entryFinder(objects, snapshot.files);
    return async (key: BytePath) => {
      const hasFiles = (await find(withoutSlash(key)))?.mode === MODE.tree;
      return snapshot.permissions.get(key) ?? (hasFiles ? permissions.bits(MODE.tree, undefined) : null);
    };
  };
  const [before, after, current] = [reader(pre), reader(post), reader(now)];
  const steps: DirectoryStep[] = [];
  for (const key of new Set([...pre.permissions.keys(), ...post.permissions.keys()])) {
    if (!key.endsWith('/') || pre.permissions.get(key) === post.permissions.get(key)) continue;
    if ([pre, post, now].some((snapshot) => whyUnseen(snapshot, key))) continue;
    const [wanted, left] = [await before(key), await after(key)];
    if (wanted === left || (await current(key)) !== left) continue;
    steps.push([withoutSlash(key), wanted]);
    const listed = pre.permissions.get(key);
    if (listed === undefined) result.permissions.delete(key);
    else result.permissions.set(key, listed);
  }
  return steps;
}
