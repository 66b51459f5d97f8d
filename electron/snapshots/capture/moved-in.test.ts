import fs, { appendFileSync, chmodSync, existsSync, rmSync, utimesSync } from 'node:fs';
import { setTimeout } from 'node:timers/promises';
import { expect, onTestFinished, test, vi } from 'vitest';
import { readSnapshot } from '../objects/snapshot';
import { start } from '../testing/start';

const YESTERDAY = new Date(Date.now() - 24 * 60 * 60 * 1000);
const refusal = { status: 'refused', reason: expect.stringContaining('the only copy'), forceable: true };

async function setUp() {
  const p = await start({ a: 'a\n', '../outside': 'outside\n' });
  p.git('switch', '-qc', 'other');
  p.commit({ theirs: 'committed\n' });
  p.git('switch', '-q', 'main');
  p.write({ untracked: 'untracked\n' });
  await setTimeout(50);
  return p;
}

/** What `mv` from another disk does, and `cp -p` and `tar x` too: new files with old dates. */
function bringIn(p, files) {
  for (const name of Object.keys(files)) if (existsSync(p.path(name))) rmSync(p.path(name));
  p.write(files);
  for (const name of Object.keys(files)) utimesSync(p.path(name), YESTERDAY, YESTERDAY);
}

const rows = { db: 'rows\n' };

test.each([
  ['by itself', (p) => bringIn(p, rows)],
  ['onto a captured name', (p) => bringIn(p, { a: 'rows\n' })],
  ['as a captured file went', (p) => [p.delete('a'), bringIn(p, rows)]],
  ['with its folder', (p) => bringIn(p, { 'data/db': 'rows\n', 'data/old/db': 'older\n' })],
  ['beside a plain copy', (p) => [p.write({ copy: 'rows\n' }), bringIn(p, rows)]],
  ['and committed', (p) => [bringIn(p, rows), p.commit()]],
  ['and only staged', (p) => [bringIn(p, rows), p.git('add', 'db')]],
  [
    'while a live view was taken',
    async (p) => [p.write(rows), await p.folder.peek(), utimesSync(p.path('db'), YESTERDAY, YESTERDAY)],
  ],
  [
    'and then edited and renamed',
    async (p) => [bringIn(p, rows), await p.folder.peek(), appendFileSync(p.path('db'), 'more\n'), p.move('db', 'b')],
  ],
])('a file that came from another disk %s is not destroyed, also after a restart', async (_, work) => {
  const p = await setUp();
  const turn = await p.turn(() => work(p));
  await p.store.close();
  await p.open({ previous: [turn.post] });
  expect([await p.undo(turn), await p.back(turn.pre)]).toEqual([refusal, refusal]);
  expect(await p.undo(turn, { force: true })).toMatchObject({ status: 'done' });
});

test.each([
  ['keeps a dated copy of a file that it edits', (p) => bringIn(p, { copy: 'untracked\n', untracked: 'a\n' })],
  [
    'edits a dated copy',
    async (p) => [bringIn(p, { copy: 'untracked\n' }), await p.folder.peek(), p.write({ copy: 'edited\n' })],
  ],
  ['copies what another branch has', (p) => bringIn(p, { copy: 'committed\n' })],
  ['vendors packages', (p) => [bringIn(p, { 'vendor/x/x.go': 'package x\n' }), p.write({ 'vendor/modules.txt': '' })]],
  [
    "changes a file's date and mode, and then edits it",
    async (p) => [
      utimesSync(p.path('untracked'), YESTERDAY, YESTERDAY),
      chmodSync(p.path('untracked'), 0o755),
      await p.folder.peek(),
      p.write({ untracked: 'edited\n' }),
    ],
  ],
])('a turn that %s is undone', async (_, work) => {
  const p = await setUp();
  expect(await p.undo(await p.turn(() => work(p)))).toMatchObject({ status: 'done' });
});

test('without birth times, a move is told from a rename', async () => {
  const p = await setUp();
  const { lstatSync } = fs;
  const spy = vi.spyOn(fs, 'lstatSync').mockImplementation((...args) => {
    const stats = lstatSync(...args);
    return stats && Object.assign(stats, { birthtimeMs: 0 });
  });
  onTestFinished(() => spy.mockRestore());
  const moved = await p.turn(() => p.move('../outside', 'inside'));
  const renamed = await p.turn(() => [p.move('untracked', 'b'), p.move('inside', 'c')]);
  expect(await p.undo(renamed)).toMatchObject({ status: 'done' });
  expect(await p.undo(moved)).toEqual(refusal);
});

test('an unpacked folder takes one entry in later snapshots, and each of its files is guarded', async () => {
  const p = await setUp();
  const turn = await p.turn(() => bringIn(p, { 'lib/a': '1\n', 'lib/b': '2\n', 'lib/deep/c': '3\n' }));
  const marked = async (id) => [...(await readSnapshot(p.folder.context.objects, id)).movedIn.keys()];
  expect(await marked(turn.post)).toEqual(['lib/']);
  await p.store.close();
  await p.open({ previous: [turn.post] });
  const later = await p.turn({ 'lib/own': 'own\n' });
  expect(await marked(later.post)).toEqual(['lib/a', 'lib/b', 'lib/deep/']);
  expect(await p.undo({ ...turn, file: 'lib/deep/c' })).toEqual(refusal);
  expect(await p.undo(later)).toMatchObject({ status: 'done' });
});
