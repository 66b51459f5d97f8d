import { ancestorsOf, withSlash, type BytePath } from '../../base/byte-paths';
import { directoryFinder, relistedDirectories } from '../objects/directories';
import { listedDirectories, type Snapshot } from '../objects/snapshot';
import { fileFinder } from '../objects/trees';
import type { PlanContext, Reversal } from './plan';

/** The permission bits that a directory is to have, or null if it is to go once it is empty. */
export type DirectoryStep = [dir: BytePath, bits: number | null];

/** Takes back what a git tree cannot show: empty directories and directories' permissions. Lists that in `result`. */
export async function planDirectories(
  { objects, permissions }: PlanContext,
  { pre, post, now }: Reversal,
  result: Snapshot,
): Promise<DirectoryStep[]> {
  const finders = [pre, post, now, result].map((snapshot) => directoryFinder(objects, permissions, snapshot));
  const findFile = fileFinder(objects, result.files);
  const isBlocked = async (dir: BytePath) =>
    (await Promise.all(ancestorsOf(withSlash(dir)).map(findFile))).some(Boolean);
  const listAsBefore = (dir: BytePath) => {
    const listed = pre.permissions.get(withSlash(dir));
    if (listed === undefined) result.permissions.delete(withSlash(dir));
    else result.permissions.set(withSlash(dir), listed);
  };
  const wanted = new Map<BytePath, number | null>();
  for (const dir of relistedDirectories(pre, post)) {
    const [before, after, current, coming] = await Promise.all(finders.map((find) => find(dir)));
    if (!before || !after || !coming || current?.bits !== after.bits) continue;
    // A directory that stays is listed only while it has no files.
    if (before.bits === after.bits) {
      if (before.hasFiles === coming.hasFiles) listAsBefore(dir);
    } else if (before.bits === null ? !coming.hasFiles : !(await isBlocked(dir))) wanted.set(dir, before.bits);
  }
  const staying = listedDirectories(result).filter(([dir]) => wanted.get(dir) !== null);
  const occupied = new Set(staying.flatMap(([dir]) => ancestorsOf(dir)));
  const steps = [...wanted].filter(([dir, bits]) => bits !== null || !occupied.has(dir));
  for (const [dir] of steps) listAsBefore(dir);
  return steps;
}
