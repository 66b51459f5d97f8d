import fc from 'fast-check';
import { expect, test } from 'vitest';
import { SEEDED, textOf } from '../../../e2e/support/arbitraries';
import { readAnswer } from './answer';

const ONE = '{"summary":"One gap.","findings":[{"path":"a.ts","line":3,"text":"Use {} and \\"findings\\": here"}]}';

test.each([
  ONE,
  `Here is my review of \`if (a) {\`:\n\`\`\`json\n${ONE}\n\`\`\`\nThanks }`,
  `${ONE}\nWith no gaps I would have said {"findings": []}`,
])('an answer is found in %j', (reply) => {
  expect(readAnswer(reply)).toEqual({
    summary: 'One gap.',
    findings: [
      { path: 'a.ts', startLine: 3, endLine: 3, side: 'after', text: 'Use {} and "findings": here', optional: false },
    ],
  });
});

test('no findings is an answer, and keeps any prose around it', () => {
  expect(readAnswer('```json\n{"findings":[]}\n```')).toEqual({ summary: '', findings: [] });
  expect(readAnswer('I skipped b.ts.\r\n```json\r\n{"summary":"Sound.","findings":[]}\r\n```')).toEqual({
    summary: 'Sound.\n\nI skipped b.ts.',
    findings: [],
  });
});

test('a finding with a muddled place is kept', () => {
  const findings = [
    { path: null, line: -4, endLine: 9, text: 'a', optional: 'true' },
    { path: 'b', line: '7-9', endLine: 2, removed: true, text: 'b', optional: null },
  ];
  expect(readAnswer(JSON.stringify({ findings })).findings).toEqual([
    { path: '', startLine: 0, endLine: 0, side: 'after', text: 'a', optional: true },
    { path: 'b', startLine: 7, endLine: 7, side: 'before', text: 'b', optional: false },
  ]);
});

test.each([
  ['Looks good to me.', 'no list of findings'],
  ['A serious bug: 1 + 1. Format would be {"summary":"","findings":[]}', /only quotes.*A serious bug/],
  ['A bug. I would write {"summary":"Your verdict","findings":[]} but cannot.', 'only quotes'],
  ['A bug. The format:\n```json\n{"summary":"...","findings":[]}\n```', 'only quotes'],
  ['{"summary":"Fine"}', 'findings: '],
  ['{"findings":[{"path":"a.ts"}]}', 'findings.0.text'],
  [ONE.slice(0, -2), 'cut short'],
  [`{"findings":[]} ${ONE.slice(0, 60)}`, 'cut short'],
])('%j is an error, never "no findings"', (reply, cause) => {
  expect(() => readAnswer(reply)).toThrow(cause);
});

test('findings are read whole from any prose, and no cut of them reads as an answer', () => {
  const texts = fc.array(
    textOf('{"findings":[]}').map((text) => `A${text}Z`),
    { minLength: 1, maxLength: 3 },
  );
  const property = fc.property(textOf('```json'), texts, textOf('```'), fc.nat(), (before, said, after, cut) => {
    const json = JSON.stringify({ summary: 'Gaps.', findings: said.map((text) => ({ text })) }, null, cut % 3);
    expect(readAnswer(before + json + after).findings.map(({ text }) => text)).toEqual(said);
    expect(() => readAnswer(before + json.slice(0, cut % json.length))).toThrow('unusable');
  });
  fc.assert(property, SEEDED);
});
