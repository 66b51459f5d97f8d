import { expect, test } from 'vitest';
import { compareLine } from './words';

function marked(before, after) {
  const diff = { before, after };
  const hunk = { oldStart: 0, oldLines: before.length, newStart: 0, newLines: after.length };
  return ['before', 'after'].map((side) =>
    diff[side].map((text, line) => compareLine(diff, hunk, side, line)?.marks.map((range) => text.slice(...range))),
  );
}

test('a moved line is compared with its own older self, and an unrelated one with nothing', () => {
  expect(marked(['resolution: "bundler",\n', 'strict\n'], ['jsx = true\n', 'resolution: "node",\n'])).toEqual([
    [['bundler'], undefined],
    [undefined, ['node']],
  ]);
});

test('what is left unmarked is the same on both sides', () => {
  const lines = ['export const price = 1;', 'export const price = 2;(1)'];
  const [[before], [after]] = marked([lines[0]], [lines[1]]);
  const rest = (line, marks) => marks.reduce((text, mark) => text.replace(mark, ''), line);
  expect(rest(lines[0], before)).toBe(rest(lines[1], after));
});
