import { expect, test } from 'vitest';
import { importsOf } from './imports';
import { violations } from './rules';

const LAYOUT = { root: 'app', floors: [['base'], ['git', 'db'], ['features']], uses: { goals: ['checks'] } };
const MODULES = ['base/log', 'git/index', 'git/pipe', 'db/table', 'features/checks/index', 'features/goals/index'];

function check(files) {
  const texts = { ...Object.fromEntries(MODULES.map((name) => [name, ''])), ...files };
  const modules = Object.entries(texts).map(([name, text]) => [`app/${name}`, importsOf(`app/${name}.ts`, text)]);
  return violations(LAYOUT, new Map(modules));
}

test('imports that point down, through a face or along a listed use are allowed', () => {
  const goals = `import { a } from '../checks'; import { b } from '../../git'; await import('../../git/pipe');`;
  expect(check({ 'features/goals/run': goals, 'git/pipe': `import '../base/log';` })).toEqual([]);
});

test.for([
  ['base/log', `import type { A } from '../git';`, /not on a lower floor/],
  ['base/log', `type A = import('../git').A;`, /not on a lower floor/],
  ['base/log', `await import('../git');`, /not on a lower floor/],
  ['base/log', `import '../git/index.js';`, /not on a lower floor/],
  ['git/pipe', `import '../base/testing';`, /no source module/],
  ['db/table', `export * from '../git';`, /not on a lower floor/],
  ['features/goals/run', `export { a } from '../../git/pipe';`, /must go through app\/git\/index/],
  ['features/checks/run', `import { a } from '../goals';`, /not listed to use/],
  ['stray/file', '', /on no floor/],
])('%s may not have "%s"', ([name, text, why]) => {
  expect(check({ [name]: text })).toEqual([expect.stringMatching(why)]);
});

test('folders that import each other are found, though no file is in a cycle', () => {
  const files = {
    'git/one/a': `import '../two/b';`,
    'git/two/b': '',
    'git/two/c': `import type { D } from '../one/d';`,
    'git/one/d': '',
  };
  expect(check(files)).toEqual(['These folders import each other: app/git/one → app/git/two → app/git/one.']);
});
