import { expect, test } from 'vitest';
import { findDoubts } from './doubts';

const run = (text, outcome = 'ok') => ({ kind: 'command' as const, text, outcome });
const edit = { kind: 'edit' as const, text: 'a.ts', outcome: 'ok' };

test.for([
  ['a pass after the last edit', [run('npm test', 'failed'), edit, run('npm test')], undefined],
  ['a last run that failed', [run('npm test'), run('cd app && CI=1 npm  test -- --bail 2>&1', 'failed')], 'failed'],
  ['an edit after the last run', [run('timeout 60 npm test | tail'), edit], 'edited-since'],
  ['an edit that was refused', [run('npm test'), { ...edit, outcome: 'failed' }], undefined],
  ['other commands', [run('npm test:e2e', 'failed'), run('grep "npm test" README.md', 'failed'), edit], undefined],
] as const)('%s', ([, steps, why]) => {
  expect(findDoubts([...steps], [{ name: 'test', run: 'npm test' }])).toEqual(why ? [{ check: 'test', why }] : []);
});
