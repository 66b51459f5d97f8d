import fc from 'fast-check';
import { expect, test } from 'vitest';
import { Refusal } from '../../base/refusal';
import { makeChart } from './chart';
import { fromMarkdown, toMarkdown } from './markdown';

const awkward = fc.constantFrom(
  '---',
  '\n',
  '\r\n',
  ': ',
  ' #',
  '"',
  "'",
  '- ',
  '[id]',
  '*',
  '@',
  ' ',
  'null',
  '1e3',
  '\x1b',
  '\t',
);
const text = fc
  .array(fc.oneof(awkward, fc.string({ unit: 'binary', maxLength: 4 })), { maxLength: 6 })
  .map((parts) => parts.join(''));
const hash = fc.stringMatching(/^[0-9e]{64}$/);
const draft = fc.record({
  question: text,
  details: text,
  by: text,
  files: fc.dictionary(text, hash, { minKeys: 1, maxKeys: 3, noNullPrototype: true }),
});

function orRefused(make) {
  try {
    return make();
  } catch (error) {
    if (error instanceof Refusal) return null;
    throw error;
  }
}

test.skipIf(process.platform === 'win32')("paths cross to and from cap'n hook, which reads and writes by lines", () => {
  const names = ['[id].ts', '@types/x.ts', 'a #b.ts', "'q'.ts", '- *.ts', 'c:d.ts', 'a: b#.ts', '"a".ts', 'end\\'];
  const files = Object.fromEntries(names.map((name) => [name, 'a'.repeat(64)]));
  const lines = names.map((name) => `  ${/^"|:/.test(name) ? JSON.stringify(name) : name}: ${files[name]}\r\n`);
  const chart = fromMarkdown(`---\ncapn: 1\nid: 0\nat: 2026-01-01\nfiles:\n${lines.join('')}---\n\n# Q\n`, 'capn');
  expect(chart.files).toEqual(files);

  const written = toMarkdown(chart, 'capn')
    .split('\n')
    .filter((line) => line.startsWith('  '));
  const pathIn = (line) => (line[2] === '"' ? JSON.parse(/".*?(?<!\\)"/.exec(line)[0]) : line.slice(2).split(': ')[0]);
  expect(written.map(pathIn)).toEqual(names);
});

test('any chart reads back as it was written, and any cut of it is read or refused', () => {
  fc.assert(
    fc.property(draft, fc.nat(400), (parts, cut) => {
      const chart = orRefused(() => makeChart({ ...parts, at: '2026-01-02T03:04:05.000Z', sessionId: '00000012' }));
      fc.pre(chart);
      const written = toMarkdown(chart, 'turnwise');
      expect(fromMarkdown(written, 'turnwise')).toEqual(chart);
      expect(fromMarkdown(toMarkdown(chart, 'capn'), 'capn').files).toEqual(chart.files);
      orRefused(() => fromMarkdown(written.slice(0, cut) + written.slice(cut + 9), 'turnwise'));
    }),
    { seed: 6, numRuns: 500 },
  );
});
