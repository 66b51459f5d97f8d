import { cpSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { HistoryCache } from '../history/history';
import { intercept, systemError } from '../testing/intercept';
import { Project } from '../testing/project';
import { Store } from './store';

async function setUp() {
  const [main, extra] = [new Project().init({ a: '0' }), new Project().init({ b: '0' })];
  onTestFinished(() => Promise.all([main.remove(), extra.remove()]));
  await main.open();
  const set = main.store.combine(main.folder, [main.track(extra.root)]);
  const snapshot = await set.capture();
  main.write({ a: '1' });
  extra.write({ b: '1' });
  const goBack = (onApplied = async () => {}) =>
    set.restore(
      { kind: 'match', snapshot },
      {
        id: 'r',
        history: { spans: [], cache: new HistoryCache() },
        dryRun: false,
        force: false,
        async onPlanned() {},
        onApplied,
      },
    );
  return { main, extra, goBack, both: () => [main.read('a'), extra.read('b')] };
}

test('a write error in the second folder rolls back the first', async () => {
  const { extra, goBack, both } = await setUp();
  const stop = intercept('renameSync', (path) => {
    if (path === extra.path('b')) throw systemError('EIO');
  });
  await expect(goBack().finally(stop)).rejects.toThrow(/EIO.*Nothing was changed/);
  expect(both()).toEqual(['1', '1']);
});

test.each([
  [false, '1'],
  [true, '0'],
])('after a crash at the last step, both folders follow the log (logged: %s)', async (logged, content) => {
  const { main, extra, goBack } = await setUp();
  // Copies taken at that moment are put back later, as if nothing had run after it.
  const copy = (from, to) => cpSync(from, to, { recursive: true });
  const folders = [main.root, extra.root, join(main.storeDir, 'journal')];
  await goBack(async () => folders.forEach((folder, n) => copy(folder, join(main.dir, `crashed-${n}`))));
  await main.store.close();
  folders.forEach((folder, n) => copy(join(main.dir, `crashed-${n}`), folder));

  main.store = await Store.open(main.storeDir);
  expect(await main.store.recover(() => logged)).toEqual([
    { id: 'r', applied: logged },
    { id: 'r', applied: logged },
  ]);
  expect([main.path('a'), extra.path('b')].map((file) => readFileSync(file, 'utf8'))).toEqual([content, content]);
});
