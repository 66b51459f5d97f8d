import {
  ancestorsOf,
  baseName,
  listPaths,
  onDisk,
  statOf,
  toBytes,
  withoutSlash,
  withSlash,
  type BytePath,
} from '../../base/byte-paths';
import { isBefore } from '../../base/file-times';
import { UserGit } from '../../git';
import { isKind, isTransient, liesInOutput, looksBuilt, looksLikeLog } from '../capture/output-names';
import { Markers } from '../capture/reproducible';
import { SECTION_BYTES, sizeAt, versionOf } from '../capture/samples';
import { liesInBusyFolder } from '../capture/settings-names';
import type { Objects } from '../objects/objects';
import { repositoryIds } from '../objects/repository-ids';
import { movedInAt, readSnapshot, whyUnseen, type Snapshot } from '../objects/snapshot';
import { entryFinder } from '../objects/trees';
import { lastingTips } from './holders';
import { findCopies } from './ignored-copies';
import { lostLines } from './lost-lines';
import type { FileStep, PlanContext, Reversal } from './plan';
import type { RestoreMove } from './restore';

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

/** The paths that no snapshot holds and that went in the span, whole or in part. */
async function goneIn({ root, objects }: PlanContext, { pre, post }: Reversal, move: RestoreMove) {
  const wasMovedBack = (path: BytePath) => {
    const stats = statOf(onDisk(root, withoutSlash(path)));
    return !!stats && isBefore(stats.birthtimeMs || stats.mtimeMs, move.startedAt ?? 0);
  };
  const gone = new Set([...(await vanishedPaths(objects, pre, post)), ...(move.gone ?? []).map(toBytes)]);
  for (const id of move.between ?? []) {
    const next = await readSnapshot(objects, id);
    if (next.files !== pre.files) break;
    // What went before any file changed was not converted into one.
    for (const path of await vanishedPaths(objects, pre, next)) gone.delete(path);
  }
  // A sample tells little of what was cut from a long file.
  const cut = move.ignored?.filter(
    ({ wasWritten, file, version }) => wasWritten && sizeAt(version) - sizeAt(versionOf(file)) > SECTION_BYTES,
  );
  const others = [...(move.goneElsewhere ?? []), ...(cut ?? []).map(({ path }) => path)];
  return [...[...gone].filter((path) => !wasMovedBack(path)), ...others.map(toBytes)];
}

const onlyCopyText = (steps: FileStep[], sources: BytePath[], how: string) =>
  `This restore ${doingTo(steps)}, and cannot bring back ${listPaths([...new Set(sources)])}, which no snapshot holds. ${how}`;

const stemOf = (path: BytePath) => baseName(path).toLowerCase().split('.').find(Boolean);

/** What went in the span may have been converted on its way, so that no sample knows it. This goes by names. */
async function deletionHazard(context: PlanContext, reversal: Reversal, steps: FileStep[], move: RestoreMove) {
  const gone = (await goneIn(context, reversal, move)).filter((path) => !looksLikeLog(path));
  const all = new Set(gone);
  // Every build clears its output. Any other file that went with that is named by itself.
  const mayBeWork = gone.filter((path) => !(path.endsWith('/') ? liesInOutput(path) : looksBuilt(path)));
  const wentByItself = (path: BytePath) => !ancestorsOf(withoutSlash(path)).some((dir) => all.has(withSlash(dir)));
  // Scratch files, and whatever else went with a build's output, are too common to stop every undo.
  const work = mayBeWork.filter(
    (path) => !liesInBusyFolder(path) && (!liesInOutput(path) || (isKind(path, 'handWritten') && wentByItself(path))),
  );
  const byStem = new Map(gone.map((path) => [stemOf(path), [path]]));

  const [suspects, sources] = [[] as FileStep[], new Set<BytePath[]>()];
  for (const step of gone.length > 0 ? steps : []) {
    const lost = [...(await lostLines(context.objects, step))];
    // An archive has none of its source's words.
    const isPacked = lost.some((line) => line.includes('\0'));
    const ofNewFile = [byStem.get(stemOf(step.path)) ?? [], isPacked ? mayBeWork : work];
    const from = !step.after ? ofNewFile : lost.length > 0 ? [work] : [];
    if (from.some((paths) => paths.length > 0)) suspects.push(step);
    for (const paths of from) sources.add(paths);
  }
  if (suspects.length === 0) return undefined;
  const how = 'If that was moved or converted as it went, it would delete the only copy.';
  return onlyCopyText(suspects, [...sources].flat(), how);
}

/** Why `steps` could destroy the only copy of something that was moved out of a place that no snapshot had read. */
export async function onlyCopyHazard(
  context: PlanContext,
  reversal: Reversal,
  steps: FileStep[],
  move: RestoreMove,
): Promise<string | undefined> {
  const written = new Set(steps.flatMap(({ after }) => after?.blob ?? []));
  const destroying = steps.filter(({ before }) => before && !written.has(before.blob));
  if (destroying.length === 0) return undefined;
  const { suspects, originals } = await findCopies(context, { steps, destroying }, move.ignored ?? []);
  if (suspects.length > 0)
    return onlyCopyText(
      suspects,
      originals,
      'That content seems to have been moved or copied here, so it would delete the only copy.',
    );
  return (await deletionHazard(context, reversal, destroying, move)) ?? movedInHazard(context, reversal, destroying);
}

async function movedInHazard({ root, objects }: PlanContext, { pre, post, now }: Reversal, destroying: FileStep[]) {
  // A mark follows its file through renames, so files are matched by mark and not by name.
  const earlier = new Set(pre.movedIn.values());
  const marks = new Set([...post.movedIn.values()].filter((mark) => !earlier.has(mark)));
  const markers = new Markers(root);
  const marked = destroying.filter(
    ({ path }) => [now, post].some((one) => marks.has(movedInAt(one, path) ?? 0)) && !markers.covers(path),
  );
  const blobs = marked.map(({ before }) => before!.blob);
  const idOf = await repositoryIds(objects, now.position.head, blobs);
  const committed = await committedAmong(root, { pre, now }, blobs.map(idOf));
  const moved = marked.filter(({ before }) => !committed.has(idOf(before!.blob)));
  if (moved.length === 0) return undefined;
  return `This restore ${doingTo(moved)}, which arrived with an older date, and which no other branch holds. It would delete the only copy, unless that was copied or unpacked. If it was moved here, move it back first.`;
}

/** The `blobs` that were committed before the span, or that the tip of another branch holds. */
async function committedAmong(
  root: string,
  { pre, now }: Pick<Reversal, 'pre' | 'now'>,
  blobs: string[],
): Promise<Set<string>> {
  if (blobs.length === 0) return new Set();
  const [git, expect] = [UserGit.reader(root), [0, 128]];
  const found = await git.lines(['cat-file', '--batch-check'], { input: `${blobs.join('\n')}\n`, expect });
  if (found.every((line) => line.endsWith(' missing'))) return new Set();
  const tips = [...(await lastingTips(git, now.position)), pre.position.head ?? []].flat();
  const wanted = new Set(blobs);
  const args = ['--objects', '--no-object-names', '--missing=allow-any', '--no-walk', '--ignore-missing', '--stdin'];
  const held = await git.lines(['rev-list', ...args], { input: tips.map((tip) => `${tip}\n`).join(''), expect });
  return new Set(held.filter((id) => wanted.has(id)));
}

const doingTo = (steps: FileStep[]) =>
  `${steps.some(({ after }) => after) ? 'takes content out of' : 'deletes'} ${listPaths(steps.map(({ path }) => path))}`;
