import fc from 'fast-check';
import { expect, test } from 'vitest';
import { SEEDED, textOf } from '../../../../e2e/support/arbitraries';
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

test('for any two lines, the unmarked text is the same on both sides', () => {
  const line = textOf('price', ' = ').map((text) => `export const total = sum(${text.replace(/[\r\n]/g, '')});`);
  const hunk = { oldStart: 0, oldLines: 1, newStart: 0, newLines: 1 };
  const property = fc.property(line, line, (before, after) => {
    const diff = { before: [before], after: [after] };
    const [old, now] = ['before', 'after'].map((side) =>
      compareLine(diff, hunk, side, 0)
        ?.marks.reduceRight((text, [start, end]) => text.slice(0, start) + text.slice(end), diff[side][0])
        .replace(/\s/g, ''),
    );
    expect(old).toBe(now);
  });
  fc.assert(property, SEEDED);
});
