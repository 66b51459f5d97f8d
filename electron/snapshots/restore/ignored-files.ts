// What a restore may know of ignored files without storing them.
import type { FileVersion } from '../../../shared/snapshots';
import { onDisk, statOf, type BytePath } from '../../base/byte-paths';
import { ObjectWriter } from '../objects/object-writer';
import { objectId } from '../objects/objects';
import { gitModeOf } from '../objects/permissions';
import { RawReader } from '../objects/raw-reader';
import { isIgnored, type Snapshot } from '../objects/snapshot';
import { diffTrees, editTree } from '../objects/trees';
import type { PlanContext } from './plan';

/** Whether the file at `path` is this version, which the store already has. */
async function isStill({ root, objects }: PlanContext, path: BytePath, { blob, mode }: FileVersion): Promise<boolean> {
  const stats = statOf(onDisk(root, path));
  if (!stats || !(stats.isFile() || stats.isSymbolicLink()) || gitModeOf(stats) !== mode) return false;
  if ((await objects.sizes([blob]))[0] !== stats.size) return false;
  try {
    return (await objectId('blob', await new RawReader().read(onDisk(root, path), mode))) === blob;
  } catch {
    return false;
  }
}

/** `now`, with the ignored files that are still as a restore from `safety` to `result` wrote them. */
export async function withRestoredFiles(
  context: PlanContext,
  { safety, result, now }: { safety: Snapshot; result: Snapshot; now: Snapshot },
): Promise<Snapshot> {
  const { objects } = context;
  const found = [];
  for (const edit of now.unseen.size > 0 ? await diffTrees(objects, safety.files, result.files) : []) {
    if (edit.after && isIgnored(now, edit.path) && (await isStill(context, edit.path, edit.after))) found.push(edit);
  }
  if (found.length === 0) return now;
  const writer = new ObjectWriter(objects);
  const files = await editTree(objects, writer, now.files, found);
  await writer.flush();
  const permissions = new Map(now.permissions);
  for (const { path, after } of found) {
    const bits = context.permissions.unusual(after!.mode, (statOf(onDisk(context.root, path))?.mode ?? 0) & 0o777);
    if (bits !== undefined) permissions.set(path, bits);
  }
  return { ...now, files, permissions, known: new Set([...now.known, ...found.map(({ path }) => path)]) };
}
