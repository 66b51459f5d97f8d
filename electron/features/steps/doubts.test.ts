import { expect, test } from 'vitest';
import { findDoubts } from './doubts';

const run = (text, outcome = 'ok') => ({ kind: 'command' as const, text, outcome });
const edit = { kind: 'edit' as const, text: 'a.ts', outcome: 'ok' };

test.for([
  ['a pass after the last edit', [run('npm test', 'failed'), edit, run('npm test')], undefined],
  ['a last run that failed', [run('npm test'), run('cd app && CI=1 npm  test -- --bail 2>&1', 'failed')], 'failed'],
  ['an edit after the last run', [run('timeout 60 npm test | tail'), edit], 'edited-since'],
  ['an edit that was refused', [run('npm test'), { ...edit, outcome: 'failed' }], undefined],
  ['a run in the background', [run('npm test', 'unknown')], 'no-result'],
  ['a pipe that failed', [run('npm test | grep FAIL', 'failed')], 'no-result'],
  ['other commands', [run('npm test:e2e', 'failed'), run('grep "npm test" README.md', 'failed'), edit], undefined],
] as const)('%s', ([, steps, why]) => {
  expect(findDoubts([...steps], [{ name: 'test', run: 'npm test' }])).toEqual(why ? [{ check: 'test', why }] : []);
});

const whyOf = (line, check = 'npm test') => findDoubts([run(line)], [{ name: 'test', run: check }])[0]?.why;

test.each([
  'npm test 2>&1 | tail -3',
  'npm test 2>&1|tail',
  'npm test |& tee log',
  'npm test || true',
  'npm test; echo $?',
  'npm test >log; cat log',
  'npm test\necho done',
  'npm test &',
  'npm test && echo ok || echo bad',
  '(cd app && npm test && echo ok) | tail',
  'echo $(npm test)',
  'if npm test; then echo ok; fi',
  '! npm test',
  'true || npm test',
  'set -o pipefail; npm test | tail; echo',
])('exit 0 of %j is no pass', (line) => expect(whyOf(line)).toBe('no-result'));

test.each([
  'npm test;\n',
  'npm test &>log',
  'git status | head; npm test 2>&1',
  '(cd app && npm test) &&\n echo ok',
  'npm test && git diff | head',
  'npm test -- -t "a|b; c" \\\n --bail',
  'set -euo pipefail; npm test | tail',
  'set -e\nnpm test\nnpm run lint',
  'npm test || exit 1',
])('exit 0 of %j is a pass', (line) => expect(whyOf(line)).toBeUndefined());

test.each([
  "# don't skip\nnpm test -- -t 'x'",
  "cat > a <<'END'\ndon't\nEND\nnpm test -- -t 'x'",
  'bash -c "cd pkg && npm test && echo ok"',
])('a failure of %j is the failure of the check', (line) =>
  expect(findDoubts([run(line, 'failed')], [{ name: 'test', run: 'npm test' }])).toMatchObject([{ why: 'failed' }]),
);

test('a here-document runs nothing', () => expect(whyOf('cat > README.md <<END\nnpm test\nEND')).toBeUndefined());

test.each(['lint && npm test', 'npm test | tee log', 'npm test || retry', '! grep -r TODO src'])(
  'the check %j passes as it is written, and not behind a pipe',
  (check) => expect([whyOf(check, check), whyOf(`${check} | tail`, check)]).toEqual([undefined, 'no-result']),
);
