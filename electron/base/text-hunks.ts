import { diffArrays } from 'diff';
import type { Hunk } from '../../shared/snapshots';

/** The search takes the square of this in time. Past it, only the lines at both ends count as unchanged. */
const MOST_EDITS = 1000;

/** Each with its ending. */
export const linesOf = (text: string): string[] => text.match(/[^\n]*\n|[^\n]+/g) ?? [];

/** The runs of lines that differ, for texts whose lines git cannot find in their bytes. */
export function textHunks(oldText: string, newText: string): Hunk[] {
  const [before, after] = [linesOf(oldText), linesOf(newText)];
  const hunks: Hunk[] = [];
  let [oldStart, newStart] = [0, 0];
  for (const [oldLine, newLine] of [...unchangedLines(before, after), [before.length, after.length] as const]) {
    const [oldLines, newLines] = [oldLine - oldStart, newLine - newStart];
    if (oldLines + newLines > 0) hunks.push({ oldStart, oldLines, newStart, newLines });
    [oldStart, newStart] = [oldLine + 1, newLine + 1];
  }
  return hunks;
}

function* unchangedLines(before: string[], after: string[]): Generator<[number, number]> {
  // A line that only one side has is changed for certain. Without those, even a long diff leaves few edits to find.
  const [old, now] = [alsoIn(before, after), alsoIn(after, before)];
  const [oldTexts, newTexts] = [old.map((line) => before[line]!), now.map((line) => after[line]!)];
  const parts = diffArrays(oldTexts, newTexts, { maxEditLength: MOST_EDITS }) ?? betweenEqualEnds(oldTexts, newTexts);
  let [oldAt, newAt] = [0, 0];
  for (const { count, added, removed } of parts) {
    if (added) newAt += count;
    else if (removed) oldAt += count;
    else for (let line = 0; line < count; line++) yield [old[oldAt++]!, now[newAt++]!];
  }
}

function alsoIn(lines: string[], others: string[]): number[] {
  const known = new Set(others);
  return lines.flatMap((line, index) => (known.has(line) ? index : []));
}

function betweenEqualEnds(before: string[], after: string[]): { count: number; added?: boolean; removed?: boolean }[] {
  const most = Math.min(before.length, after.length);
  let [top, bottom] = [0, 0];
  while (top < most && before[top] === after[top]) top++;
  while (top + bottom < most && before.at(-1 - bottom) === after.at(-1 - bottom)) bottom++;
  return [
    { count: top },
    { count: before.length - top - bottom, removed: true },
    { count: after.length - top - bottom, added: true },
    { count: bottom },
  ];
}
