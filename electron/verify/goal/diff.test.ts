import { expect, onTestFinished, test } from 'vitest';
import { numbered, Project } from '../../snapshots/testing/project';
import { start } from '../../snapshots/testing/start';
import { boundedDiff } from './diff';

test('a large diff keeps short patches whole, puts the named files first, and says all that it leaves out', async () => {
  const project = await start({ 'z.txt': 'old\n' });
  const many = Object.fromEntries(Array.from({ length: 310 }, (_, n) => [`many/${n}.txt`, `${n}\n`]));
  const { pre, post } = await project.turn({ 'a.bin': '\0', 'big.txt': numbered(15_000), 'z.txt': 'new\n', ...many });
  const diff = await boundedDiff(project.store, pre, post, new Set(['z.txt']));
  expect(diff.split('\n').slice(0, 3)).toEqual([
    'modified z.txt (+1 -1)',
    'added a.bin (binary, not shown)',
    'added big.txt (+15000 -0, cut)',
  ]);
  expect(diff).toMatch(/\.txt \(\+1 -0, not shown\)\nand 13 more files.*-old\n\+new\n.*\[cut: \d+ more characters\]/s);
  expect(diff.length).toBeLessThan(75_000);
  expect(await boundedDiff(project.store, post, post, new Set())).toBe('No file has changed.');
});

test('it shows the patches of an extra folder', async () => {
  const [main, extra] = [await start({ a: '0\n' }), new Project().init({ b: '0\n' })];
  onTestFinished(() => extra.remove());
  const folders = main.store.combine(main.folder, [main.track(extra.root)]);
  const before = await folders.capture();
  extra.write({ b: 'extra\n' });
  const diff = await boundedDiff(main.store, before, await folders.capture(), new Set());
  expect(diff).toContain(`In ${extra.root}:\ndiff --git a/b b/b`);
  expect(diff).toContain('+extra');
});
