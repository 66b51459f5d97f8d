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
