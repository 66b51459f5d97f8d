// Applies a span's reversed edits to the present files: git's merge first, and the finer one where both changed a file.
import type { FileVersion } from '../../../shared/snapshots';
import { ancestorsOf, toBytes, toText, type BytePath } from '../../base/byte-paths';
import type { Edit } from '../../git';
import type { FileHistory } from '../history/history';
import type { Versions } from '../lines/cells';
import { MARKER_SIZE, mergeTrees, type Unmerged } from '../merge/merge';
import { sameVersion } from '../merge/parallel-edits';
import type { Objects } from '../objects/objects';
import { editTree, entryFinder, fileFinder } from '../objects/trees';
import { mergeContested, type Contested, type Reversing } from './contested';
import { settleForeign } from './foreign';

/** Paths where no side can be chosen, as when a file has become a folder or was renamed two ways. */
export type Tangled = { tangled: BytePath[] };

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
    if (!context.forwards || context.foreign || !before || !after) return false;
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

  if (context.foreign)
    return {
      tree: await editTree(objects, writer, merged.tree, await settleForeign(context, merged.tree, merged.unmerged)),
    };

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
  return {
    tree: await editTree(objects, writer, merged.tree, [...settled, ...(await mergeContested(context, contested))]),
  };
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
