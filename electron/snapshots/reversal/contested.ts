import type { FileVersion } from '../../../shared/snapshots';
import { toText, type BytePath } from '../../base/byte-paths';
import type { Edit } from '../../git';
import type { FileHistory, FolderHistory } from '../history/history';
import { weaveFiles } from '../history/woven-file';
import type { Versions } from '../lines/cells';
import { threeWay } from '../lines/line-parts';
import { styleOf } from '../lines/outline';
import { sameVersion } from '../merge/parallel-edits';
import { readLines } from '../objects/lines';
import type { ObjectWriter } from '../objects/object-writer';
import type { Objects } from '../objects/objects';
import type { Settlement } from './settlement';
import { TextMerge, uniqueSources, type TextMergeInput } from './text-merge';

export interface Reversing {
  objects: Objects;
  writer: ObjectWriter;
  history: FolderHistory;
  /** Finds the step that is taken back or replayed. */
  step(): Promise<number>;
  forwards: boolean;
  foreign?: boolean;
  settlement: Settlement;
}

/** A file that both sides have changed. */
export interface Contested extends Versions<FileVersion | null> {
  /** In the merged tree. */
  path: BytePath;
  file: FileHistory;
  /** Git has merged it with no conflict. */
  byGit: boolean;
}

/** The edits to git's merged tree that settle these files, line by line where they are text. */
export async function mergeContested(context: Reversing, contested: Contested[]): Promise<Edit[]> {
  if (contested.length === 0) return [];
  const { objects, writer, history, settlement, forwards } = context;
  const [steps, since] = [await history.steps(), await context.step()];
  const edits: Edit[] = [];
  const requests = [];
  for (const one of contested) {
    const { path, file, base, now } = one;
    // Later entries in a list or a text can do without the turn that began it. Code cannot.
    const canOutlive = base && now && ['list', 'prose'].includes(styleOf(toText(path)));
    const target = one.target ?? (canOutlive ? { ...base, blob: await writer.add('blob', Buffer.alloc(0)) } : null);
    if (!base || !target || !now) {
      edits.push(await chooseWhole(context, one));
      continue;
    }
    const last = file.findLast(({ version }) => version)!.version!;
    const derived = [
      { from: base.blob, blob: target.blob },
      { from: last.blob, blob: now.blob },
    ];
    requests.push({ one, file, base, target, now, derived });
  }
  await writer.flush();

  for await (const [{ one, file, base, target, now }, woven] of weaveFiles(objects, steps, requests)) {
    const { path, byGit } = one;
    const blobs = { base: base.blob, target: target.blob, now: now.blob };
    const input = woven && { path: toText(path), woven, blobs, steps, since, forwards, byGit };
    const exact = input && forwards ? await reversedUndo(input, file) : undefined;
    const merge = exact ?? (input && (await TextMerge.of(input)));
    if (byGit && !exact && !merge?.isDoubted) continue;
    if (!merge) {
      edits.push(await chooseWhole(context, one));
      continue;
    }
    const content = await settlement.text(toText(path), blobs, merge);
    const after = { blob: await writer.add('blob', content), mode: threeWay(base.mode, target.mode, now.mode) };
    edits.push({ path, before: now, after: one.target || content.toString('latin1').trim() ? after : null });
  }
  return edits;
}

async function chooseWhole(context: Reversing, { path, file, base, target, now }: Contested): Promise<Edit> {
  const { objects, history, settlement } = context;
  const [steps, since] = [await history.steps(), await context.step()];
  const lastUnchanged = file.findLastIndex(({ version }) => sameVersion(version, base));
  const by = uniqueSources(file.slice(lastUnchanged + 1).flatMap(({ step }) => (step > since ? steps[step]!.by : [])));
  const old = new Set(await readLines(objects, base?.blob));
  const lines = (await readLines(objects, now?.blob)).filter((line) => line.trim() && !old.has(line));
  const laterLines = lines.some((line) => line.includes('\0')) ? 0 : lines.length;
  return {
    path,
    before: now,
    after: settlement.file(toText(path), { current: now, restored: target }, by, laterLines),
  };
}

/** Where a file's last restore was this turn's undo, putting the turn back is reversing that, which needs no guess. */
async function reversedUndo(input: TextMergeInput, file: FileHistory): Promise<TextMerge | undefined> {
  const { blobs, steps, since, woven } = input;
  const at = file.findLastIndex(({ step }) => step > since && steps[step]!.by.kind === 'restore');
  const [before, after] = [file[at - 1]?.version?.blob, file[at]?.version?.blob];
  if (!before || !after) return undefined;
  const textOf = (blob: string) => woven.versions.get(blob)!.reduce((all, { text }) => all + text, '');
  // Parts that were taken out before that undo, by another restore or by hand, would not come back with it.
  if (file.slice(0, at).some(({ step }) => step > since && steps[step]!.by.kind !== 'turn')) {
    const replay = await TextMerge.of({ ...input, byGit: false, blobs: { ...blobs, now: before } });
    if (replay.current.join('') !== textOf(before)) return undefined;
  }
  const reverse = (step: number, versions: Versions<string>) =>
    TextMerge.of({ ...input, forwards: false, byGit: false, since: step, blobs: versions });
  const undo = await reverse(since, { base: blobs.target, target: blobs.base, now: before });
  if (undo.current.join('') !== textOf(after)) return undefined;
  const redo = await reverse(file[at]!.step, { base: after, target: before, now: blobs.now });
  return redo.conflicts.length === 0 ? redo : undefined;
}
