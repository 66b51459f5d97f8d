import { mkdirSync, renameSync, rmSync } from 'node:fs';
import path from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { git, writeFiles } from '../../../e2e/support/repository';
import { newWorld } from '../../../e2e/support/world';
import { exportEntries, importEntries } from './capn';
import { makeChart, sha256 } from './chart';
import { Checkout } from './checkout';
import { toMarkdown } from './markdown';
import { Memory } from './memory';
import { NO_MODEL } from './testing';

const QUESTION = 'Where is the cart total computed?';

async function twoCheckouts(layOut = (root, _turnwise) => root) {
  const turnwise = newWorld();
  const main = layOut(turnwise.repository({ a: 'a', b: 'b' }), turnwise);
  const other = path.join(turnwise.home, 'other');
  git(main, 'worktree', 'add', other);
  const { repository } = await Checkout.around(main);
  const at = (root) => new Checkout(root, repository);
  const memory = new Memory(turnwise.data, at(main), NO_MODEL);
  onTestFinished(() => memory.chartStore.close());
  return {
    main,
    other,
    memory,
    at,
    chart: (root, file, details) =>
      memory.chart(at(root), { question: QUESTION, files: [file], details, by: 'test', sessionId: null }),
    ask: async (root) => (await memory.ask(at(root), QUESTION)).hits.map(({ details }) => details),
    prune: (root) => memory.prune(at(root), async () => false),
  };
}

test("a submodule's main checkout is seen from its linked worktree", async () => {
  const { main, other, chart, ask, prune } = await twoCheckouts((root, turnwise) => {
    const outer = turnwise.repository({}, 'outer');
    git(outer, '-c', 'protocol.file.allow=always', 'submodule', 'add', root, 'inner');
    return path.join(outer, 'inner');
  });
  await chart(main, 'a', 'Main');
  writeFiles(other, { b: 'changed' });
  await chart(other, 'b', 'Other');
  writeFiles(other, { a: 'changed', b: 'again' });
  expect(await prune(other)).toMatchObject([{ details: 'Other' }]);
  expect(await ask(main)).toEqual(['Main']);
});

test('nothing is deleted from a worktree that cannot find the main checkout', async () => {
  const { main, other, chart, ask, prune } = await twoCheckouts((root) => {
    git(root, 'init', '--separate-git-dir', `${root}-git`);
    return root;
  });
  await chart(main, 'a', 'Main');
  writeFiles(other, { b: 'changed' });
  await chart(other, 'b', 'Other');
  writeFiles(other, { a: 'changed', b: 'again' });
  await expect(prune(other)).rejects.toThrow(/Nothing was pruned.*the main checkout/);
  expect(await prune(main)).toMatchObject([{ details: 'Other' }]);
  expect(await ask(main)).toEqual(['Main']);
});

test('a worktree that is away keeps its charts', async () => {
  const { main, other, memory, at, chart, ask, prune } = await twoCheckouts();
  const { id } = await chart(other, 'a', 'Away');
  git(main, 'worktree', 'lock', other);
  renameSync(other, `${other}-away`);
  await chart(main, 'b', 'Main');
  await memory.unchart(at(main), id);
  await expect(memory.unchart(at(main), id)).rejects.toThrow(`may in ${other}`);
  await expect(prune(main)).rejects.toThrow(other);
  mkdirSync(other);
  await expect(prune(main)).rejects.toThrow(other);
  rmSync(other, { recursive: true });
  renameSync(`${other}-away`, other);
  expect([await ask(main), await ask(other)]).toEqual([[], ['Away']]);
});

test('a version stays replaced where it was replaced, and an id never removes what answers only elsewhere', async () => {
  const { main, other, memory, at, chart, ask, prune } = await twoCheckouts();
  const { id, key } = await chart(main, 'a', 'Wrong');
  writeFiles(main, { b: 'second' });
  await chart(main, 'b', 'Right');
  writeFiles(main, { b: 'third' });
  memory.chartStore.close();
  writeFiles(path.dirname(memory.chartStore.charts), { 'index.db': '' });
  expect([await ask(main), await ask(other)]).toEqual([[], ['Wrong']]);
  expect((await memory.list(at(main))).find((one) => one.key === key).freshIn).toEqual([other]);
  expect(await exportEntries(memory.chartStore, at(main))).toMatchObject({ exported: 0 });

  expect(await memory.unchart(at(main), id)).toMatchObject([{ details: 'Right' }]);
  await expect(memory.unchart(at(main), id)).rejects.toThrow(key);
  await chart(main, 'a', 'Wrong');
  expect(await ask(main)).toEqual(['Wrong']);

  await chart(main, 'b', 'Right');
  writeFiles(other, { a: 'changed' });
  expect(await prune(main)).toMatchObject([{ key }]);
});

test('an entry from the future does not beat its correction, whichever comes first', async () => {
  const { main, other, memory, at, chart, ask } = await twoCheckouts();
  const entry = { question: QUESTION, details: 'Future', files: { a: sha256('a') }, at: '2999-01-01T00:00:00.000Z' };
  writeFiles(main, { '.capn/entries/a.md': toMarkdown(makeChart({ ...entry, by: '', sessionId: null }), 'capn') });
  await importEntries(memory, at(main));
  writeFiles(main, { b: 'changed' });
  await chart(main, 'b', 'Correction');
  writeFiles(other, { b: 'changed' });
  expect([await ask(main), await ask(other)]).toEqual([['Correction'], ['Correction']]);
  await chart(main, 'b', 'Correction');
  expect(await importEntries(memory, at(main))).toMatchObject({ imported: 1 });
  expect(await ask(main)).toEqual(['Correction']);
});
