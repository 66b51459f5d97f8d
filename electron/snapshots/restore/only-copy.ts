import { baseName, listPaths, withoutSlash, type BytePath } from '../../base/byte-paths';
import { UserGit } from '../../git';
import { isTransient, liesInOutput, looksBuilt } from '../capture/output-names';
import { Markers } from '../capture/reproducible';
import type { Objects } from '../objects/objects';
import { repositoryIds } from '../objects/repository-ids';
import { movedInAt, whyUnseen, type Snapshot } from '../objects/snapshot';
import { entryFinder } from '../objects/trees';
import type { FileStep, PlanContext, Reversal } from './plan';

/** The paths that `pre` held by name only, that no tool can make again, and that are certainly gone at `post`. */
export async function vanishedPaths(objects: Objects, pre: Snapshot, post: Snapshot): Promise<BytePath[]> {
  const findEntry = entryFinder(objects, post.files);
  const gone = [];
  for (const path of pre.unseen.keys()) {
    // A directory that is there with no file in the tree has its permissions listed.
    if (pre.reproducible.has(path) || isTransient(path) || whyUnseen(post, path) || post.permissions.has(path))
      continue;
    if (!(await findEntry(withoutSlash(path)))) gone.push(path);
  }
  return gone;
}

/**
 * Why `steps` could destroy the only copy of something that was moved out of a place that no snapshot had read.
 * `alsoGone` names files that the span deleted inside ignored directories, which its snapshots cannot tell.
 */
export async function onlyCopyHazard(
  { root, objects }: PlanContext,
  { pre, post, now }: Reversal,
  steps: FileStep[],
  alsoGone: BytePath[],
): Promise<string | undefined> {
  const written = new Set(steps.flatMap(({ after }) => after?.blob ?? []));
  const destroying = steps.filter(({ before }) => before && !written.has(before.blob));
  if (destroying.length === 0) return undefined;

  const gone = [...new Set([...(await vanishedPaths(objects, pre, post)), ...alsoGone])];
  const goneNames = new Set(gone.map((path) => baseName(path)));
  // Every build clears its output. Any other file that went with that is named by itself.
  const anyMayBeCopy = gone.some((path) => !(path.endsWith('/') ? liesInOutput(path) : looksBuilt(path)));
  const suspects = destroying.filter(({ path, after }) => (!after && anyMayBeCopy) || goneNames.has(baseName(path)));
  if (suspects.length > 0) {
    return `This restore ${doingTo(suspects)}, and cannot bring back ${listPaths(gone)}, which went at the same time and which no snapshot holds. If that was a move, it would delete the only copy.`;
  }

  // A mark follows its file through renames, so files are matched by mark and not by name.
  const earlier = new Set(pre.movedIn.values());
  const marks = new Set([...post.movedIn.values()].filter((mark) => !earlier.has(mark)));
  const markers = new Markers(root);
  const marked = destroying.filter(
    ({ path }) => [now, post].some((one) => marks.has(movedInAt(one, path) ?? 0)) && !markers.covers(path),
  );
  const blobs = marked.map(({ before }) => before!.blob);
  const idOf = await repositoryIds(objects, now.position.head, blobs);
  const committed = await committedAmong(root, blobs.map(idOf));
  const moved = marked.filter(({ before }) => !committed.has(idOf(before!.blob)));
  if (moved.length === 0) return undefined;
  return `This restore ${doingTo(moved)}, which arrived with an older date, and which no branch holds. It would delete the only copy, unless that was copied or unpacked. If it was moved here, move it back first.`;
}

/** The `blobs` that the tip of a branch holds. Any other object of the repository may be collected. */
async function committedAmong(root: string, blobs: string[]): Promise<Set<string>> {
  if (blobs.length === 0) return new Set();
  const [git, expect] = [UserGit.reader(root), [0, 128]];
  const found = await git.lines(['cat-file', '--batch-check'], { input: `${blobs.join('\n')}\n`, expect });
  if (found.every((line) => line.endsWith(' missing'))) return new Set();
  const tips = ['--no-walk', '--ignore-missing', '--branches', '--remotes', 'HEAD', '--'];
  const wanted = new Set(blobs);
  const held = await git.lines(['rev-list', '--objects', '--no-object-names', '--missing=allow-any', ...tips], {
    expect,
  });
  return new Set(held.filter((id) => wanted.has(id)));
}

const doingTo = (steps: FileStep[]) =>
  `${steps.some(({ after }) => after) ? 'writes over' : 'deletes'} ${listPaths(steps.map(({ path }) => path))}`;
