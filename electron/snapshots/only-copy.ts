import { isBuildOutput } from './build-output';
import type { Objects } from './objects';
import { listPaths, type BytePath } from './paths';
import type { Step } from './plan';
import { whyUnseen, type Snapshot } from './snapshot';
import { entryFinder } from './trees';

/** The paths that `pre` held by name only and that are certainly gone at `post`. */
async function vanished(objects: Objects, pre: Snapshot, post: Snapshot): Promise<BytePath[]> {
  const findEntry = entryFinder(objects, post.files);
  const gone = [];
  for (const path of pre.unseen.keys()) {
    // A directory that is there with no file in the tree has its permissions listed.
    if (whyUnseen(post, path) || post.permissions.has(path)) continue;
    if (!(await findEntry(path.replace(/\/$/, '')))) gone.push(path);
  }
  return gone;
}

/** Why `steps` could delete the only copy of something that was moved out of a path that no snapshot had read. */
export async function onlyCopyHazard(
  objects: Objects,
  pre: Snapshot,
  post: Snapshot,
  steps: Step[],
): Promise<string | undefined> {
  const written = new Set(steps.flatMap(({ after }) => after?.blob ?? []));
  const deleted = steps.filter(({ before, after }) => before && !after && !written.has(before.blob));
  if (deleted.length === 0) return undefined;
  const gone = (await vanished(objects, pre, post)).filter((path) => !isBuildOutput(path));
  if (gone.length === 0) return undefined;
  const names = listPaths(deleted.map(({ path }) => path));
  return `This restore deletes ${names}, and cannot bring back ${listPaths(gone)}, which went at the same time and which no snapshot holds. If that was a move, it would delete the only copy.`;
}
