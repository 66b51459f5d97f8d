import { diffArrays } from 'diff';

/** Bounds the time of a comparison, which grows with the square of this. */
const MAX_CHANGED_LINES = 1000;

/** A text, and what the user did to its lines. */
export interface EditedText {
  text: string;
  /** The lines that they wrote, counted from 0. */
  added: number[];
  /** Each line that they took out, and the line that follows its place. */
  removed: { line: string; before: number }[];
}

const linesOf = (text: string) => text.split('\n');

/** For each line of `from`, its place in `to`, or -1. Where very many differ, only the common start and end are found. */
function placesIn(to: string[], from: string[]): number[] {
  const shorter = Math.min(from.length, to.length);
  let [start, end] = [0, 0];
  while (start < shorter && from[start] === to[start]) start++;
  while (start + end < shorter && from.at(-1 - end) === to.at(-1 - end)) end++;
  const places = from.map((_, at) => (at < start ? at : at < from.length - end ? -1 : at + to.length - from.length));
  const middle = (lines: string[]) => lines.slice(start, lines.length - end);
  const changes = diffArrays(middle(from), middle(to), { maxEditLength: MAX_CHANGED_LINES }) ?? [];
  let [old, fresh] = [start, start];
  for (const { added, removed, count } of changes) {
    for (let at = 0; at < count && !added && !removed; at++) places[old + at] = fresh + at;
    if (!added) old += count;
    if (!removed) fresh += count;
  }
  return places;
}

/** The same, compared in the other direction. Two directions can pair equal lines differently. */
function placesBackIn(to: string[], from: string[]): number[] {
  const places = from.map(() => -1);
  for (const [at, place] of placesIn(from, to).entries()) if (place >= 0) places[place] = at;
  return places;
}

/** For each line of the old text and for its end: the place after the last line before it that is still there. */
function gapsOf(places: number[]): number[] {
  const gaps = [0];
  for (const place of places) gaps.push(place < 0 ? gaps.at(-1)! : place + 1);
  return gaps;
}

/** The edits that made `text` of `old`, and what `text` still has of `earlier` ones. */
export function editsOf(old: string, text: string, earlier: EditedText[]): EditedText {
  const [from, to] = [linesOf(old), linesOf(text)];
  const places = placesIn(to, from);
  const [kept, gaps] = [new Set(places), gapsOf(places)];
  const added = [[...to.keys()].filter((at) => !kept.has(at))];
  const removed = [from.flatMap((line, at) => (places[at]! < 0 ? { line, before: gaps[at]! } : []))];
  for (const edits of earlier) {
    const moved = placesIn(to, linesOf(edits.text));
    const movedGaps = gapsOf(moved);
    added.push(edits.added.map((at) => moved[at]!).filter((at) => at >= 0));
    removed.push(edits.removed.map(({ line, before }) => ({ line, before: movedGaps[before]! })));
  }
  return { text, added: added.flat(), removed: removed.flat() };
}

/** Whether `text` has each line that the user wrote, and none that they took out is back in its place. */
export function holdsEdits(text: string, edits: EditedText): boolean {
  const to = linesOf(text);
  // In the direction in which the edits were found, so that the text that they replaced never passes.
  const places = placesBackIn(to, linesOf(edits.text));
  if (edits.added.some((at) => places[at]! < 0)) return false;
  const [kept, gaps] = [new Set(places), gapsOf(places)];
  const newAt = new Map<number, Set<string>>();
  let gap = 0;
  for (const [at, line] of to.entries()) {
    if (kept.has(at)) gap = at + 1;
    else newAt.set(gap, (newAt.get(gap) ?? new Set<string>()).add(line));
  }
  // A comparison may put a line that is back on either side of an equal neighbour, such as a blank line.
  const isBack = (line: string, before: number) =>
    [before - 1, before, before + 1].some((near) => newAt.get(gaps[near] ?? -1)?.has(line));
  return !edits.removed.some(({ line, before }) => isBack(line, before));
}
