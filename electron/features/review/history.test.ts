import { renameSync } from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { git, writeFiles } from '../../../e2e/support/repository';
import { shareEngine, startWorld } from '../../../e2e/support/world';

shareEngine();

test('edits between turns, before a restore and since the last entry are listed, and a bare commit is not', async () => {
  const { api, open } = await startWorld({});
  const session = await open();
  writeFiles(session.cwd, { first: '1\n' });
  await session.turn({ a: 'a\n' });
  git(session.cwd, 'commit', '--allow-empty', '--message=Nothing');
  await session.turn({ b: 'b\n' });
  writeFiles(session.cwd, { second: '2\n' });
  await session.restore({ kind: 'undo', turn: 2 });
  writeFiles(session.cwd, { third: '3\n3\n' });

  await expect
    .poll(() => api.review.outsideEdits(session))
    .toMatchObject([
      { afterTurn: 0, afterRestore: 0, files: ['first'] },
      { afterTurn: 2, afterRestore: 0, files: ['second'] },
      { afterTurn: 2, afterRestore: 1, files: ['third'], added: 2 },
    ]);
  const { first: from, latest: to } = await session.now();
  const all = await api.snapshots.changes({ ...session, from, to });
  expect(all.map((change) => change.path)).toEqual(['a', 'first', 'second', 'third']);
});

test('each line is traced to its author, through a rename, an undo and an oops', async () => {
  const lines = (...words) => `${words.join('\n')}\n`;
  const body = ['b', 'c', 'd', 'e', 'f', 'g'].map((letter) => letter.repeat(20));
  const { api, open } = await startWorld({ old: lines('a', ...body, 'z') });
  const session = await open();
  await session.turn({ old: lines('one', ...body, 'z') });
  await session.turn(() => renameSync(path.join(session.cwd, 'old'), path.join(session.cwd, 'new')));
  writeFiles(session.cwd, { new: lines('one', ...body, 'mine', 'z') });
  await session.turn({ new: lines('one', ...body, 'mine', 'three', 'three') });
  const untouched = body.map(() => null);
  const blame = () => api.review.blame({ ...session, path: 'new' });

  const expected = { wrote: [1, ...untouched, 'outside', 3, 3], removed: [1, ...untouched, 3] };
  expect(await blame()).toMatchObject(expected);
  await session.restore({ kind: 'undo', turn: 1 });
  expect(await blame()).toMatchObject({
    wrote: [null, ...untouched, 'outside', 3, 3],
    removed: [null, ...untouched, 3],
  });
  await session.restore({ kind: 'oops' });
  expect(await blame()).toMatchObject(expected);
});

test('a file that was moved and much changed is traced under both its names', async () => {
  const lines = (edits) => Array.from({ length: 10 }, (_, n) => `${edits[n] ?? `line ${n}`}\n`).join('');
  const long = 'x'.repeat(300);
  const { api, open } = await startWorld({ old: lines({}) });
  const session = await open();
  await session.turn({ old: lines({ 1: long }) });
  await session.turn(() => renameSync(path.join(session.cwd, 'old'), path.join(session.cwd, 'new')));
  const authors = [2, 1, 2, 2, 2, 2, 2, 2, 2, 2];

  expect((await api.review.blame({ ...session, path: 'new', status: 'added' })).wrote).toEqual(authors);
  expect(await api.review.blame({ ...session, path: 'old', status: 'deleted' })).toMatchObject({
    blob: null,
    removed: authors,
  });
  expect(await api.review.names({ ...session, path: 'new' })).toEqual(['new', 'old']);
});
