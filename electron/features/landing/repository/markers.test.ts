import fc from 'fast-check';
import { expect, test } from 'vitest';
import { hasLeftMarker } from './markers';

const side = (name) =>
  fc.array(
    fc.nat(9).map((n) => `${name} ${n}`),
    { maxLength: 3 },
  );
const around = fc.array(fc.constantFrom('', 'Title', '}', 'some text'), { maxLength: 3 });
const conflict = fc.record({
  name: fc.constantFrom('a.ts', 'README.md', 'guide.rst'),
  size: fc.constantFrom(null, 4, 12),
  above: around,
  below: around,
  ours: side('ours'),
  theirs: side('other'),
  kept: fc.subarray(['<', '|', '=', '>'], { minLength: 1 }),
});

test('whichever markers of a recorded conflict are left, the file counts as marked', () => {
  fc.assert(
    fc.property(conflict, ({ name, size, above, below, ours, theirs, kept }) => {
      // With no line of ours above it, a row of `=` under a line of the file is a heading to any reader.
      fc.pre(ours.length > 0);
      const mark = (sign, label = '') => (kept.includes(sign) ? [sign.repeat(size ?? 7) + label] : []);
      const file = (...middle) => [...above, ...middle.flat(), ...below];
      const marked = file(mark('<', ' HEAD'), ours, mark('|', ' base'), mark('='), theirs, mark('>', ' main'));
      const start = file(['old']);
      const evidence = {
        name,
        size,
        start,
        base: file(theirs),
        versions: [marked],
        conflicts: [[file(ours), file(theirs)]],
      };
      expect(hasLeftMarker(marked, evidence)).toBe(true);
      const indented = marked.map((line) => `  ${line}`);
      expect(hasLeftMarker(indented, evidence)).toBe(true);
      for (const lines of [marked, indented]) expect(hasLeftMarker(lines, { ...evidence, start: marked })).toBe(false);
    }),
    { seed: 12, numRuns: 500 },
  );
});
