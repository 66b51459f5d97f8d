// Corrects a snapshot with what was learnt after it was taken.
import { ancestorsOf, onDisk, statOf, type BytePath } from '../../base/byte-paths';
import { isBefore } from '../../base/file-times';
import { Refusal } from '../../base/refusal';
import type { Edit } from '../../git';
import type { Capturer } from '../capture/capturer';
import { knownEdits } from '../diff/changes';
import { ObjectWriter } from '../objects/object-writer';
import { Damaged, type Objects } from '../objects/objects';
import { attributesFinder, isIgnored, movedInAt, withAttributes, type Snapshot } from '../objects/snapshot';
import { editTree, fileFinder } from '../objects/trees';

/** A snapshot's id, and when its capture ended. */
export interface TimedSnapshot {
  id: string;
  at: number;
}

export interface AmendContext {
  root: string;
  objects: Objects;
  capturer: Capturer;
}

/** Whether a path has been as it is since before `at`. A file keeps its times when a directory above it is moved. */
function isOlder({ root, capturer }: AmendContext, path: BytePath, at: number): boolean {
  const times = [...ancestorsOf(path), path].flatMap((each) => {
    const stats = statOf(onDisk(root, each));
    return stats ? { path: each, time: stats.ctimeMs } : [];
  });
  // A deleted file last changed the nearest directory that is still there.
  const own = times.pop()?.time ?? statOf(root)?.ctimeMs ?? Infinity;
  return isBefore(own, at) && times.every((dir) => isBefore(dir.time, at) || capturer.placedAt(dir.path) <= at);
}

/** `earlier`, with the changes up to `now` that had already been made at `at`. Itself if there are none. */
export async function backdate(
  context: AmendContext,
  { earlier, at, now }: { earlier: Snapshot; at: number; now: Snapshot },
  mayBeMissed: (path: BytePath) => boolean,
): Promise<Snapshot> {
  const { objects } = context;
  const { edits } = await knownEdits(objects, earlier, now);
  const missed = edits.filter(({ path }) => mayBeMissed(path) && isOlder(context, path, at));
  if (missed.length === 0) return earlier;
  const writer = new ObjectWriter(objects);
  const files = await editTree(objects, writer, earlier.files, missed).catch((error: unknown) => {
    // Half of a change between a file and a directory cannot be told apart from the rest.
    if (error instanceof Refusal && !(error instanceof Damaged)) return undefined;
    throw error;
  });
  await writer.flush();
  if (!files) return earlier;
  const permissions = carried(earlier.permissions, (path) => now.permissions.get(path), missed);
  const movedIn = carried(earlier.movedIn, (path) => movedInAt(now, path), missed);
  const findAttributes = attributesFinder(objects, now);
  const blobs = await Promise.all(missed.map(async ({ path }) => [path, await findAttributes(path)] as const));
  const attributes = await withAttributes(objects, writer, earlier, new Map(blobs));
  return { ...earlier, files, attributes, permissions, movedIn };
}

function carried(earlier: Map<BytePath, number>, now: (path: BytePath) => number | undefined, edits: Edit[]) {
  const result = new Map(earlier);
  for (const { path } of edits) {
    const value = now(path);
    if (value === undefined) result.delete(path);
    else result.set(path, value);
  }
  return result;
}

/** `post`, knowing which of the files of `pre` are gone from directories that it ignores. Itself if none is. */
export async function withDeletions({ root, objects }: AmendContext, pre: Snapshot, post: Snapshot): Promise<Snapshot> {
  if ([...post.unseen.keys()].every((path) => pre.unseen.has(path))) return post;
  const findBefore = fileFinder(objects, pre.files);
  const gone = [];
  for (const path of (await knownEdits(objects, pre, post)).unknown) {
    if (isIgnored(post, path) && !statOf(onDisk(root, path)) && (await findBefore(path))) gone.push(path);
  }
  return gone.length > 0 ? { ...post, known: new Set([...post.known, ...gone]) } : post;
}
