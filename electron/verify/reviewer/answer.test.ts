import { expect, test } from 'vitest';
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
  ['{"summary":"Fine"}', 'findings: '],
  ['{"findings":[{"path":"a.ts"}]}', 'findings.0.text'],
  [ONE.slice(0, -2), 'cut short'],
  [`{"findings":[]} ${ONE.slice(0, 60)}`, 'cut short'],
])('%j is an error, never "no findings"', (reply, cause) => {
  expect(() => readAnswer(reply)).toThrow(cause);
});
