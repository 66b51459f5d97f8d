import { expect, test } from 'vitest';
import { dividingTime } from '../base/file-times';
import { start } from '../snapshots/testing/start';
import { IgnoredNames } from './ignored-names';

test('deletions and writes are named however many ignored files there are', async () => {
  const p = await start();
  const names = [
    'data/1',
    'data/2',
    'data/3',
    'data/a.o',
    'data/deep/er/4',
    'data/deep/er/5',
    'cleaned/1',
    'cleaned/2',
  ];
  p.write(Object.fromEntries(names.map((name) => [name, name])));
  const ignored = await IgnoredNames.of(p.root, { directories: ['data/', 'cleaned/'], files: [], presumed: [] }, 1);
  const since = await dividingTime();
  for (const name of ['data/2', 'data/a.o', 'data/deep/er/5', 'cleaned']) p.delete(name);
  p.write({ 'cleaned/new': '', 'data/3': 'written', 'data/deep/er/4': 'written' });
  expect((await ignored.gone()).sort()).toEqual(['cleaned/1', 'cleaned/2', 'data/2', 'data/deep/er/5']);
  expect((await ignored.changed(since)).sort()).toEqual(['data/3', 'data/deep/er/4']);
});

test("in a folder that is named like build output, what no build writes is still somebody's work", async () => {
  const p = await start();
  const [built, work] = [
    ['out/main.js', 'out/types.d.ts'],
    ['out/results.csv', 'out/build/compile.ts'],
  ];
  p.write(Object.fromEntries([...built, ...work, 'grown.log', 'emptied.log'].map((name) => [name, name])));
  const ignored = await IgnoredNames.of(p.root, {
    directories: ['out/'],
    files: ['grown.log', 'emptied.log'],
    presumed: [],
  });
  p.write({
    ...Object.fromEntries([...built, ...work, 'emptied.log'].map((name) => [name, ''])),
    'grown.log': 'grown.log, more',
  });
  expect(await ignored.changed(0)).toEqual(['emptied.log', ...work]);
  p.delete('out');
  expect(await ignored.gone()).toEqual(work);
});

test('a data file in an output folder is named when it is written over, unless a build ran there', async () => {
  const p = await start();
  const data = ['out/runs/results.json', 'dist/index.html', 'coverage/coverage.json'];
  p.write(Object.fromEntries([...data, 'out/main.js', 'dist/assets/old.js'].map((name) => [name, name])));
  const ignored = await IgnoredNames.of(p.root, {
    directories: ['out/', 'dist/', 'coverage/'],
    files: [],
    presumed: [],
  });
  const since = await dividingTime();
  p.write(Object.fromEntries([...data, 'dist/assets/new.js'].map((name) => [name, ''])));
  expect(await ignored.changed(since)).toEqual(['out/runs/results.json']);
});
