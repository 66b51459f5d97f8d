// How much of each turn the files still hold.
import type { Source } from '../../../shared/snapshots';
import { nextSlice, sliceIsOver } from '../../base/scheduling';
import { keyOf } from '../lines/line-parts';
import { changesWords, type Line, type Row, type RowEdit } from '../lines/weave';
import { mergeWords } from '../lines/words';
import type { Objects } from '../objects/objects';
import type { FileHistory, Finding, FolderHistory, Span } from './history';
import { findMovedLines } from './moved-lines';
import { findRevertingTurns, type Reverts } from './reverting-turns';
import { weaveFiles } from './woven-file';

type Fate = Finding['fate'];

export interface Presence {
  fates: Set<Fate>;
  /** The files, under the turn's names for them, in which something is gone. */
  goneIn: Set<string>;
}

/** A value that a step gave to a line, or to a file's content, name or mode. Undefined stands for absence. */
interface Value {
  step: number;
  value: string | undefined;
  /** Other lines took this one's place. */
  rewritten?: boolean;
}

function fateOf(values: Value[], at: number, steps: Span[], reverts: Reverts | undefined, areLines: boolean): Fate {
  const [before, after] = [values[at - 1]!.value, values[at]!.value];
  const older = new Set(values.slice(0, at).map(({ value }) => value));
  const merged = (base?: string, target?: string, now?: string) =>
    areLines && base && target && now ? mergeWords(base, target, now) : undefined;
  const changedBy = (base?: string, target?: string, now?: string) => (merged(base, target, now) ?? now) !== now;
  let fate: Fate = older.has(after) ? 'unproven' : 'present';
  /** The fate that later work gave it, by the value that it left. A restore that puts that work back does the same. */
  const byLaterWork = new Map<string | undefined, Fate>();
  for (let index = at + 1; index < values.length; index++) {
    const [{ step, value, rewritten }, previous] = [values[index]!, values[index - 1]!.value];
    // A turn that comes to the same value has not taken it back, whatever older version that is.
    const asRevert = value === after ? undefined : reverts?.get(values[at]!.step)?.get(step);
    const kind = asRevert ?? steps[step]!.by.kind;
    const isOut =
      value === before ||
      (kind === 'restore' && older.has(value)) ||
      (!!value && merged(after, before, previous) === value) ||
      changedBy(before, after, value);
    // A later turn that removes the same line or file does so for reasons of its own.
    if (after === undefined && value === after && (kind === 'turn' || kind === 'incoming'))
      byLaterWork.set(value, 'dropped');
    if (byLaterWork.has(value)) fate = byLaterWork.get(value)!;
    else if (value === after || changedBy(after, before, value)) fate = 'present';
    else if (isOut && (kind === 'restore' || (kind === 'outside' && !rewritten))) fate = 'gone';
    else if (fate !== 'gone') byLaterWork.set(value, (fate = isOut && !rewritten ? 'dropped' : 'unproven'));
  }
  return fate;
}

const changesOf = (values: Value[]) =>
  values.filter(({ value }, index) => index === 0 || value !== values[index - 1]!.value);

/** What has become of each turn's edits to one file. Without `rows`, its content counts as one edit. */
function findingsIn(file: FileHistory, steps: Span[], reverts: Reverts | undefined, rows?: Iterable<Row>): Finding[] {
  const findings = new Map<string, Finding>();
  const follow = (all: Value[], edits?: RowEdit[]) => {
    const values = changesOf(all);
    for (const [at, { step }] of values.entries()) {
      const by = at > 0 ? steps[step]!.by : undefined;
      const edit = edits?.find((one) => one.step === step);
      // A diff can give a bracket or a blank line to either of two neighbours, so those count only by themselves.
      if (by?.kind !== 'turn' || (edit?.inWordyHunk && !changesWords(edit.from?.text, edit.to?.text))) continue;
      const fate = fateOf(values, at, steps, reverts, !!edits);
      // A line that the turn rewrote stays away also once later work has rewritten that again.
      if (edit?.rewrite.length && !edit.to && fate !== 'gone') continue;
      findings.set(`${by.n} ${fate}`, { turn: by.n, fate, path: file.find((one) => one.step === step)!.path });
    }
  };
  const existing = file.filter(({ version }) => version);
  follow(existing.map(({ step, path }) => ({ step, value: path })));
  follow(existing.map(({ step, version }) => ({ step, value: version!.mode })));
  if (!rows) follow(file.map(({ step, version }) => ({ step, value: version?.blob })));
  const valueOf = (line: Line | undefined) => line && `${keyOf(line.text)}\n`;
  for (const { edits } of rows ?? []) {
    const later = edits.map(({ step, to, rewrite }) => ({ step, value: valueOf(to), rewritten: rewrite.length > 0 }));
    if (edits[0]) follow([{ step: -1, value: valueOf(edits[0].from) }, ...later], edits);
  }
  return [...findings.values()];
}

/** By turn. A turn that is missing has nothing gone, unless it is among `asked`. */
export async function findPresence(
  objects: Objects,
  history: FolderHistory,
  asked: Set<number>,
): Promise<Map<number, Presence>> {
  const steps = await history.steps();
  const reverts = await findRevertingTurns(objects, history);
  const { findings } = history.history.cache;
  const [earlier, kept] = [findings.get(history.folder.root), new Map<string, Finding[]>()];
  const found = new Map<number, Presence>();
  const note = (key: string, some: Finding[]) => {
    kept.set(key, some);
    for (const { turn, fate, path } of some) {
      const presence = found.get(turn) ?? found.set(turn, { fates: new Set(), goneIn: new Set() }).get(turn)!;
      presence.fates.add(fate);
      if (fate === 'gone') presence.goneIn.add(path);
    }
  };
  const examine = async (files: FileHistory[]) => {
    const intricate = [];
    for (const file of files) {
      const key = JSON.stringify(file.map(({ step, path, version }) => [steps[step]?.by, path, version]));
      const known = earlier?.get(key);
      // A file that only ever had two contents needs no look at its lines.
      if (!known && new Set(file.map(({ version }) => version?.blob)).size > 2) intricate.push({ file, key });
      else note(key, known ?? findingsIn(file, steps, reverts.get(file)));
      if (sliceIsOver()) await nextSlice();
    }
    for await (const [{ file, key }, woven] of weaveFiles(objects, steps, intricate))
      note(key, findingsIn(file, steps, reverts.get(file), woven?.weave.rows()));
  };

  // Only a restore, a revert or an edit outside a turn takes anything out.
  const kindsIn = (file: FileHistory) => file.slice(1).map(({ step }) => steps[step]!.by.kind);
  const mayLack = (file: FileHistory) => {
    if (reverts.has(file)) return true;
    const kinds = kindsIn(file);
    return (
      kinds.includes('turn') &&
      kinds.slice(kinds.indexOf('turn')).some((kind) => kind === 'restore' || kind === 'outside')
    );
  };
  const files = await history.files();
  await examine(files.filter(mayLack));
  const isOpen = ({ kind, n }: Source) =>
    kind === 'turn' && (asked.has(n) || found.get(n)?.fates.has('gone')) && !found.get(n)?.fates.has('present');
  await examine(files.filter((file) => !mayLack(file) && file.slice(1).some(({ step }) => isOpen(steps[step]!.by))));
  findings.set(history.folder.root, kept);

  // What was moved to another file is still there.
  for (const [turn, { fates, goneIn }] of found) {
    if (!asked.has(turn) && !fates.has('gone')) continue;
    for (const { from, isAll } of await findMovedLines(objects, history, turn)) {
      fates.add('present');
      if (isAll) goneIn.delete(from);
    }
  }
  return found;
}
