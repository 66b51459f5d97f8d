import path from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { numbered, Project } from '../testing/project';
import { start } from '../testing/start';
import { boundedDiff } from './bounded-diff';

const diffOf = async (store, from, to) =>
  boundedDiff(store, await store.changes(from, to), { characters: 60_000, files: 60 }, new AbortController().signal);

test('a large diff keeps short patches whole, and says all that it leaves out', async () => {
  const project = await start({ 'c.txt': 'old\n' });
  const many = Object.fromEntries(Array.from({ length: 370 }, (_, n) => [`many/${n}.txt`, `${n}\n`]));
  const { pre, post } = await project.turn({ 'a.bin': '\0', 'big.txt': numbered(15_000), 'c.txt': 'new\n', ...many });
  const { text, cut } = await diffOf(project.store, pre, post);
  expect(text).toMatch(/^=== a\.bin .*\n\[binary\]\n\n=== big\.txt \(added, \+15000 -0\)\n\+1\| /);
  expect(text).toContain('[not shown in full]\n\n=== c.txt (modified, +1 -1)\n-1| old\n+1| new\n');
  expect(text).toMatch(/=== 313 more changed files are not shown: many.*, and others\n$/);
  expect(text.length).toBeLessThan(70_000);
  expect([cut[0], cut.length]).toEqual(['big.txt', 314]);
});

test('it shows the patches of an extra folder', async () => {
  const [main, extra] = [await start({ a: '0\n' }), new Project().init({ b: '0\n' })];
  onTestFinished(() => extra.remove());
  const folders = main.store.combine(main.folder, [main.track(extra.root)]);
  const before = await folders.capture();
  extra.write({ b: 'extra\n' });
  const { text } = await diffOf(main.store, before, await folders.capture());
  expect(text).toBe(`=== ${path.join(extra.root, 'b')} (modified, +1 -1)\n-1| 0\n+1| extra\n`);
});
