import fc from 'fast-check';
import { expect, test } from 'vitest';
import { rowsOf } from './rows';

const run = fc.tuple(fc.nat(12), fc.nat(4), fc.nat(4)).filter(([, removed, added]) => removed + added > 0);
const upTo = (length) => Array.from({ length }, (_, index) => index);

test('every line of both versions is in one row or gap, in order, and wanted lines are never in a gap', () => {
  const layouts = fc.constantFrom('unified', 'split');
  const property = fc.property(fc.array(run), fc.nat(12), layouts, fc.nat(60), (runs, tail, layout, wanted) => {
    const diff = { before: [], after: [], hunks: [] };
    const keep = (lines) =>
      upTo(lines).forEach(() => diff.before.push(diff.after[diff.after.push(`same ${diff.after.length}`) - 1]));
    for (const [same, oldLines, newLines] of runs) {
      keep(same);
      diff.hunks.push({ oldStart: diff.before.length, oldLines, newStart: diff.after.length, newLines });
      diff.before.push(...Array(oldLines).fill('old'));
      diff.after.push(...Array(newLines).fill('new'));
    }
    keep(tail);

    const rows = rowsOf(diff, layout, (_, after) => after === wanted);
    const textOf = (side) =>
      rows.flatMap((row) =>
        row.kind === 'gap' ? diff.after.slice(row.start, row.end) : (diff[side][row[side]] ?? []),
      );
    expect([textOf('before'), textOf('after')]).toEqual([diff.before, diff.after]);
    expect(rows.filter((row) => row.opensHunk).map((row) => row.hunk)).toEqual(upTo(runs.length));
    expect(rows.some((row) => row.start <= wanted && wanted < row.end)).toBe(false);
  });
  fc.assert(property, { seed: 1 });
});
