import type { Preferences } from '../../../shared/settings';
import type { FileDiff, Hunk } from '../../../shared/snapshots';

export type Side = 'before' | 'after';

/** Two versions of a file, each line with its ending. */
export type TextDiff = Record<Side, string[]> & Omit<Extract<FileDiff, { kind: 'text' }>, Side>;

/** Lines count from 0. A row of a hunk lacks a side where it has no line there. */
export interface LineRow extends Record<Side, number | null> {
  kind: 'line';
  hunk: number | null;
  opensHunk: boolean;
}

/** Unchanged lines that are left out, as a range of the newer version. */
export interface GapRow {
  kind: 'gap';
  start: number;
  end: number;
}

export type Row = LineRow | GapRow;

export const LINE_HEIGHT = 20;
export const CONTEXT = 3;
/** A shorter gap would save next to no room. */
const SHORTEST_GAP = 3;

/** `wanted` names the unchanged lines to show even far from a hunk. */
export function rowsOf(
  { hunks, after }: TextDiff,
  layout: Preferences['diffLayout'],
  wanted: (before: number, after: number) => boolean,
): Row[] {
  const rows: Row[] = [];
  const unchanged = (start: number, end: number, shift: number, isFirst: boolean, isLast: boolean) => {
    const shown = (line: number) =>
      (!isFirst && line < start + CONTEXT) || (!isLast && line >= end - CONTEXT) || wanted(line + shift, line);
    for (let line = start; line < end;) {
      let next = line;
      while (next < end && !shown(next)) next++;
      if (next - line >= SHORTEST_GAP) {
        rows.push({ kind: 'gap', start: line, end: next });
        line = next;
      } else rows.push({ kind: 'line', before: line + shift, after: line++, hunk: null, opensHunk: false });
    }
  };

  let [reached, shift] = [0, 0];
  for (const [hunk, { oldStart, oldLines, newStart, newLines }] of hunks.entries()) {
    unchanged(reached, newStart, shift, hunk === 0, false);
    const firstAdded = layout === 'split' ? 0 : oldLines;
    for (let row = 0; row < Math.max(oldLines, firstAdded + newLines); row++) {
      const added = row - firstAdded;
      rows.push({
        kind: 'line',
        before: row < oldLines ? oldStart + row : null,
        after: added >= 0 && added < newLines ? newStart + added : null,
        hunk,
        opensHunk: row === 0,
      });
    }
    reached = newStart + newLines;
    shift = oldStart + oldLines - reached;
  }
  unchanged(reached, after.length, shift, hunks.length === 0, true);
  return rows;
}

/** A hunk's lines on one side. */
export const runOf = (hunk: Hunk, side: Side) =>
  side === 'before' ? { start: hunk.oldStart, lines: hunk.oldLines } : { start: hunk.newStart, lines: hunk.newLines };

export const withoutEnding = (line: string) => line.replace(/\r?\n$/, '');
