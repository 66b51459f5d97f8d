// Applies a span's reversed edits to the present files: git's merge first, and the finer one where both changed a file.
import type { FileVersion, Source } from '../../../shared/snapshots';
import { ancestorsOf, toBytes, toText, type BytePath } from '../../base/byte-paths';
import type { Edit } from '../../git';
import type { FileHistory, FolderHistory } from '../history/history';
import { weaveFiles } from '../history/woven-file';
import type { Versions } from '../lines/cells';
import { threeWay } from '../lines/line-parts';
import { styleOf } from '../lines/outline';
import { readLines } from '../objects/lines';
import type { ObjectWriter } from '../objects/object-writer';
import type { Objects } from '../objects/objects';
import { editTree, entryFinder, fileFinder } from '../objects/trees';
import { MARKER_SIZE, mergeTrees, type Unmerged } from '../merge/merge';
import { sameVersion } from '../merge/parallel-edits';
import type { Settlement } from './settlement';
import { TextMerge, uniqueSources, type TextMergeInput } from './text-merge';

export interface Reversing {
  objects: Objects;
  writer: ObjectWriter;
  history: FolderHistory;
  /** Finds the step that is taken back or replayed. */
  step(): Promise<number>;
  forwards: boolean;
  settlement: Settlement;
}

/** Paths where no side can be chosen, as when a file has become a folder or was renamed two ways. */
export type Tangled = { tangled: BytePath[] };

/** A file that both sides have changed. */
interface Contested extends Versions<FileVersion | null> {
  /** In the merged tree. */
  path: BytePath;
  file: FileHistory;
  byGit: boolean;
}

/** Open conflicts are left in the settlement, and as they are now in the tree. */
export async function mergeReversal(
  context: Reversing,
  base: string,
  edits: Edit[],
  now: string,
): Promise<{ tree: string } | Tangled> {
  const { objects, writer } = context;
  const findNow = fileFinder(objects, now);
  const findEntry = entryFinder(objects, now);
  const isUntouched = async ({ path, before }: Edit) => {
    if (before) return sameVersion(await findNow(path), before);
    for (const dir of ancestorsOf(path)) if (await findNow(dir)) return false;
    return !(await findEntry(path));
  };
  const changed: Edit[] = [];
  // An undo can leave a file as it was before the turn although later work had changed it, which putting back must keep.
  const hadLaterWork = async ({ path, before, after }: Edit) => {
    if (!context.forwards || !before || !after) return false;
    const [steps, since] = [await context.history.steps(), await context.step()];
    const file = await context.history.fileAt(since, toText(path));
    return !!file?.some(({ step }) => step > since && steps[step]!.by.kind !== 'restore');
  };
  for (const edit of edits)
    if ((base !== now && !(await isUntouched(edit))) || (await hadLaterWork(edit))) changed.push(edit);
  if (changed.length === 0) return { tree: await editTree(objects, writer, now, edits) };

  const theirs = await editTree(objects, writer, base, edits);
  const merged = await mergeTrees(objects, writer, { base, ours: now, theirs });
  await writer.flush();
  if (merged.reshaped || (await isTangled(objects, merged.unmerged)))
    return { tangled: merged.unmerged.map(({ path }) => path) };

  const findMerged = fileFinder(objects, merged.tree);
  const unmerged = new Set(merged.unmerged.map(({ path }) => path));
  const byPath = new Map(edits.map((edit) => [edit.path, edit]));
  const settled: Edit[] = [];
  const contested: Contested[] = [];
  const historyOf = async (path: BytePath, versions: Versions<FileVersion | null>): Promise<FileHistory> => {
    const step = await context.step();
    const file = await context.history.fileAt(step, toText(path));
    // Snapshots that could not see the file leave no history of it.
    const isKnown = file?.some(({ version }) => version?.blob === versions.base?.blob);
    return isKnown
      ? file!
      : [
          { step: -1, path: toText(path), version: versions.target },
          { step, path: toText(path), version: versions.base },
        ];
  };
  for (const { path, base: before, current, restored } of merged.unmerged) {
    const versions = { base: before, target: restored, now: current };
    // Where either side has renamed the file, git reports it under the new name.
    const isIt = (one?: Edit) => one?.before?.blob === before?.blob;
    const edit = isIt(byPath.get(path)) ? byPath.get(path) : edits.find(isIt);
    const file = await historyOf(edit?.path ?? path, versions);
    const last = toBytes(file.at(-1)!.path);
    // Git loses a file that was renamed and then changed much. Its history does not.
    const moved = before && restored && !current && last !== path && (await findNow(last));
    if (moved) settled.push({ path, before: restored, after: null });
    contested.push({ ...versions, now: moved || current, path: moved ? last : path, file, byGit: false });
  }
  for (const { path, before, after } of changed) {
    const current = await findNow(path);
    const isMerged = before && after && current && current.blob !== after.blob && (await findMerged(path));
    if (!isMerged || unmerged.has(path)) continue;
    const versions = { base: before, target: after, now: current };
    contested.push({ ...versions, path, file: await historyOf(path, versions), byGit: true });
  }
  return { tree: await editTree(objects, writer, merged.tree, [...settled, ...(await settle(context, contested))]) };
}

/**
 * A path that neither side has was renamed two ways. For that, and for a file that was renamed onto another, git gives
 * its own merge of the content in place of the two sides.
 */
async function isTangled(objects: Objects, unmerged: Unmerged[]): Promise<boolean> {
  for (const { current, restored } of unmerged) {
    if (!(current ?? restored)) return true;
    for (const side of [current, restored]) {
      if (side && (await objects.read('blob', side.blob)).includes('<'.repeat(MARKER_SIZE))) return true;
    }
  }
  return false;
}

async function settle(context: Reversing, contested: Contested[]): Promise<Edit[]> {
  if (contested.length === 0) return [];
  const { objects, writer, history, settlement } = context;
  const [steps, since] = [await history.steps(), await context.step()];
  const edits: Edit[] = [];
  const whole = async ({ path, file, base, target, now }: Contested) => {
    const later = file.slice(
      Math.max(
        file.findLastIndex(({ version }) => sameVersion(version, base)),
        0,
      ) + 1,
    );
    const by: Source[] = later.flatMap(({ step }) => (step > since ? steps[step]!.by : []));
    const old = new Set(await readLines(objects, base?.blob));
    const lines = (await readLines(objects, now?.blob)).filter((line) => line.trim() && !old.has(line));
    const laterLines = lines.some((line) => line.includes('\0')) ? 0 : lines.length;
    edits.push({
      path,
      before: now,
      after: settlement.file(toText(path), { current: now, restored: target }, uniqueSources(by), laterLines),
    });
  };

  const requests = [];
  for (const one of contested) {
    const { path, file, base, now } = one;
    // Later entries in a list or a text can do without the turn that began it. Code cannot.
    const canOutlive = base && now && ['list', 'prose'].includes(styleOf(toText(path)));
    const target = one.target ?? (canOutlive ? { ...base, blob: await writer.add('blob', Buffer.alloc(0)) } : null);
    if (!base || !target || !now) await whole(one);
    else {
      const last = file.findLast(({ version }) => version)!.version!;
      const derived = [
        { from: base.blob, blob: target.blob },
        { from: last.blob, blob: now.blob },
      ];
      requests.push({ one, file, base, target, now, derived });
    }
  }
  await writer.flush();
  for await (const [request, woven] of weaveFiles(objects, steps, requests)) {
    const { one, base, target, now } = request;
    const { path, byGit } = one;
    const blobs = { base: base.blob, target: target.blob, now: now.blob };
    const input = woven && { path: toText(path), woven, blobs, steps, since, forwards: context.forwards, byGit };
    const exact = input && context.forwards ? await reversedUndo(input, request.file) : undefined;
    const merge = exact ?? (input && (await TextMerge.of(input)));
    if (byGit && !exact && !merge?.isDoubted) continue;
    if (!merge) await whole(one);
    else {
      const content = await settlement.text(toText(path), blobs, merge);
      const after = { blob: await writer.add('blob', content), mode: threeWay(base.mode, target.mode, now.mode) };
      edits.push({ path, before: now, after: one.target || content.toString('latin1').trim() ? after : null });
    }
  }
  return edits;
}

/** Where a file's last restore was this turn's undo, putting the turn back is reversing that, which needs no guess. */
async function reversedUndo(input: TextMergeInput, file: FileHistory): Promise<TextMerge | undefined> {
  const { blobs, steps, since, woven } = input;
  const at = file.findLastIndex(({ step }) => step > since && steps[step]!.by.kind === 'restore');
  const [before, after] = [file[at - 1]?.version?.blob, file[at]?.version?.blob];
  if (!before || !after) return undefined;
  const backwards = { ...input, forwards: false, byGit: false };
  const undo = await TextMerge.of({ ...backwards, blobs: { base: blobs.target, target: blobs.base, now: before } });
  if (
    undo.current.join('') !==
    woven.versions
      .get(after)!
      .map(({ text }) => text)
      .join('')
  )
    return undefined;
  const redo = await TextMerge.of({
    ...backwards,
    since: file[at]!.step,
    blobs: { base: after, target: before, now: blobs.now },
  });
  return redo.conflicts.length === 0 ? redo : undefined;
}
