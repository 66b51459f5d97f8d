import type { Hunk } from '../../../shared/snapshots';
import { hasWords, isBlank, keyOf } from './line-parts';
import { indentOf, startsContinuation } from './outline';
import { commonKeys, pairLines, type Pair } from './pairing';

/** How far an insertion or a deletion is tried at other places where it reads the same. */
const MAX_SLIDE = 20;

/** One line's place in a file, through all of its edits, its removal and its return. */
export interface Row {
  next: Row | null;
  /** Each text that it has had. */
  lines: Line[];
  edits: RowEdit[];
}

export interface Line {
  row: Row;
  text: string;
  /** The step that wrote it. -1 for the oldest version. */
  step: number;
}

export interface RowEdit {
  step: number;
  from: Line | undefined;
  to: Line | undefined;
  /** The rows that the step removed, and those that it made in their place or moved them to. Empty unless it did both. */
  rewrite: Row[];
  /** The hunk changes more than brackets, commas and blank lines. */
  inWordyHunk: boolean;
}

const newRow = (next: Row | null): Row => ({ next, lines: [], edits: [] });

/** Every line that a file has ever had, in one order. A version of the file is a choice of them. */
export class Weave {
  private readonly head = newRow(null);
  readonly oldest: Line[];

  constructor(texts: string[]) {
    let row = this.head;
    this.oldest = texts.map((text) => lineIn((row = row.next = newRow(null)), text, -1));
  }

  *rows(): Generator<Row> {
    for (let row = this.head.next; row; row = row.next) yield row;
  }

  /** Adds the version that `hunks` lead to. A restore writes nothing of its own, so it brings back what lines it can. */
  add(from: Line[], texts: string[], hunks: Hunk[], { step, restoring }: { step: number; restoring: boolean }): Line[] {
    const rows: Row[] = [];
    let kept = 0;
    const keepUntil = (end: number) => {
      for (; kept < end; kept++) rows.push(from[kept]!.row);
    };
    for (const [index, given] of hunks.entries()) {
      const room = [kept, (hunks[index + 1]?.oldStart ?? from.length + 1) - 1] as const;
      const { oldStart, oldLines, newStart, newLines } = this.slide(given, from, texts, room);
      keepUntil(oldStart);
      const around = [rows.at(-1) ?? this.head, from[oldStart + oldLines]?.row ?? null] as const;
      const [old, added] = [from.slice(oldStart, oldStart + oldLines), texts.slice(newStart, newStart + newLines)];
      for (const row of placeLines(...around, old, added, restoring)) rows.push(row);
      kept += oldLines;
    }
    keepUntil(from.length);
    return texts.map((text, index) => lineIn(rows[index]!, text, step));
  }

  /** Notes on the rows what a step did to them. */
  record(step: number, before: Line[], after: Line[]): void {
    const hunks: RowChange[][] = [[]];
    let [one, other] = [0, 0];
    for (let row = this.head.next; row; row = row.next) {
      const from = before[one]?.row === row ? before[one++] : undefined;
      const to = after[other]?.row === row ? after[other++] : undefined;
      if (from !== to) hunks.at(-1)!.push({ row, from, to });
      else if (from && hunks.at(-1)!.length > 0) hunks.push([]);
    }
    const rewrites = rewritesOf(hunks, step);
    for (const [index, hunk] of hunks.entries()) {
      const inWordyHunk = hunk.some(({ from, to }) => changesWords(from?.text, to?.text));
      for (const { row, from, to } of hunk) {
        const rewrite = !to || (!from && row.lines[0]!.step === step) ? rewrites[index]! : [];
        row.edits.push({ step, from, to, rewrite, inWordyHunk });
      }
    }
  }

  /**
   * A block that is added or removed beside a like one can be cut at several places. The best cut brings back the most
   * removed lines or takes those of the fewest steps, and does not begin in the middle of a block.
   */
  private slide(hunk: Hunk, from: Line[], texts: string[], [least, most]: readonly [number, number]): Hunk {
    if (hunk.oldLines > 0 && hunk.newLines > 0) return hunk;
    const [start, length] = hunk.newLines > 0 ? [hunk.newStart, hunk.newLines] : [hunk.oldStart, hunk.oldLines];
    const textAt = (index: number) => (hunk.newLines > 0 ? texts[index] : from[index]?.text) ?? '';
    const repeats = (shift: number) => keyOf(textAt(start + shift)) === keyOf(textAt(start + shift + length));
    const shifts = [0];
    for (let by = 0; by < MAX_SLIDE && hunk.oldStart + hunk.oldLines + by < most && repeats(by);) shifts.push(++by);
    for (let by = 0; by > -MAX_SLIDE && hunk.oldStart + by > least && repeats(by - 1);) shifts.push(--by);
    if (shifts.length === 1) return hunk;

    const scoreOf = (by: number) => {
      const at = hunk.oldStart + by;
      const first = textAt(start + by);
      const whole = startsContinuation(first)
        ? 0
        : 0.5 / (1 + indentOf(isBlank(first) ? textAt(start + by + 1) : first));
      const steps = new Set(from.slice(at, at + hunk.oldLines).map(({ row }) => row.lines[0]!.step));
      if (hunk.newLines === 0) return whole - steps.size;
      const removed = between(from[at - 1]?.row ?? this.head, from[at]?.row ?? null);
      return whole + returning(removed, texts.slice(start + by, start + by + length), false).length;
    };
    const scores = shifts.map(scoreOf);
    const by = shifts[scores.indexOf(Math.max(...scores))]!;
    return { ...hunk, oldStart: hunk.oldStart + by, newStart: hunk.newStart + by };
  }
}

type RowChange = { row: Row; from: Line | undefined; to: Line | undefined };

/** Each hunk's `rewrite`. Hunks share one where most of the lines that one removes are new in another. */
function rewritesOf(hunks: RowChange[][], step: number): Row[][] {
  const removed = hunks.map((hunk) => hunk.flatMap(({ from, to }) => (to ? [] : from!)));
  const made = hunks.map((hunk) =>
    hunk.flatMap(({ row, from, to }) => (!from && row.lines[0]!.step === step ? to! : [])),
  );
  const wordyKeys = (lines: Line[]) => lines.filter(({ text }) => hasWords(text)).map(({ text }) => keyOf(text).trim());
  const madeIn = new Map(made.flatMap((lines, index) => wordyKeys(lines).map((key) => [key, index] as const)));
  const leaders = [...hunks.keys()];
  const leaderOf = (index: number): number => {
    while (leaders[index] !== index) index = leaders[index] = leaders[leaders[index]!]!;
    return index;
  };
  for (const [index, lines] of removed.entries()) {
    const keys = wordyKeys(lines);
    const places = keys.flatMap((key) => madeIn.get(key) ?? []);
    if (places.length * 2 >= keys.length) for (const place of places) leaders[leaderOf(place)] = leaderOf(index);
  }
  const groups = hunks.map(() => ({ rows: [] as Row[], removes: false, makes: false }));
  for (const index of hunks.keys()) {
    const group = groups[leaderOf(index)]!;
    for (const { row } of [...removed[index]!, ...made[index]!]) group.rows.push(row);
    group.removes ||= removed[index]!.length > 0;
    group.makes ||= made[index]!.length > 0;
  }
  return hunks
    .map((_, index) => groups[leaderOf(index)]!)
    .map(({ rows, removes, makes }) => (removes && makes ? rows : []));
}

export const changesWords = (from = '', to = '') => keyOf(from) !== keyOf(to) && (hasWords(from) || hasWords(to));

function lineIn(row: Row, text: string, step: number): Line {
  const known = row.lines.find((line) => line.text === text);
  if (known) return known;
  // A line that only gains a comma is still its writer's.
  const same = row.lines.find((line) => keyOf(line.text) === keyOf(text));
  row.lines.push({ row, text, step: same?.step ?? step });
  return row.lines.at(-1)!;
}

function between(above: Row, below: Row | null): Row[] {
  const rows = [];
  for (let row = above.next; row && row !== below; row = row.next) rows.push(row);
  return rows;
}

/** Which `texts` are what `rows` held before. Outside a restore, a few equal lines among new ones are chance. */
function returning(rows: Row[], texts: string[], restoring: boolean): Pair[] {
  const held = rows.map(({ lines }) => lines.map(({ text }) => keyOf(text)));
  const pairs = commonKeys(held, texts.map(keyOf));
  if (restoring || pairs.length === texts.length) return pairs;
  const wordy = held.filter(([key]) => hasWords(key!)).length;
  return wordy > 0 && pairs.filter(([index]) => hasWords(held[index]![0]!)).length === wordy ? pairs : [];
}

/** The rows for a hunk's new lines: those that held the same text, else those whose text they edit, else new ones. */
function placeLines(above: Row, below: Row | null, old: Line[], texts: string[], restoring: boolean): Row[] {
  const rows = between(above, below);
  const oldTexts = new Map(old.map(({ row, text }) => [row, text]));
  const placed: (Row | undefined)[] = texts.map(() => undefined);
  let [firstRow, firstText] = [0, 0];
  for (const [row, text] of [...returning(rows, texts, restoring), [rows.length, texts.length] as const]) {
    const edited = rows.slice(firstRow, row).filter((one) => oldTexts.has(one));
    const before = edited.map((one) => oldTexts.get(one)!);
    for (const [one, other] of pairLines(before, texts.slice(firstText, text))) placed[firstText + other] = edited[one];
    if (row < rows.length) placed[text] = rows[row];
    [firstRow, firstText] = [row + 1, text + 1];
  }

  const nextPlaced = [...placed];
  for (let index = placed.length - 2; index >= 0; index--) nextPlaced[index] ??= nextPlaced[index + 1];
  let last = above;
  return placed.map((row, index) => {
    if (row) return (last = row);
    if (index === 0 || placed[index - 1]) {
      const next = nextPlaced[index] ?? below;
      // New lines go below removed ones, but not between those and what replaced them.
      const replaced = next?.edits[0]?.rewrite;
      const isReplaced = (one: Row) => !!replaced?.length && one.edits.some(({ rewrite }) => rewrite === replaced);
      while (last.next && last.next !== next && !isReplaced(last.next)) last = last.next;
    }
    return (last = last.next = newRow(last.next));
  });
}
