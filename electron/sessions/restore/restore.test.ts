import { renameSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { readFiles, writeFiles } from '../../../e2e/support/repository';
import { newWorld, shareEngine, startWorld } from '../../../e2e/support/world';

shareEngine();

const lines = (...changed) => `${Array.from({ length: 20 }, (_, n) => changed[n] ?? `line ${n}`).join('\n')}\n`;
const undone = async (session) => (await session.turns()).filter((turn) => turn.undone).map(({ n }) => n);

test('a conflict changes nothing, and names the turn that builds on it, also through a rename', async () => {
  const session = await (await startWorld({ 'a.txt': lines() })).open();
  await session.turn({ 'a.txt': lines('one'), 'new.txt': 'new' });
  await session.turn({ 'a.txt': lines('two') });
  await session.turn({ 'other.txt': 'other' });
  await session.turn(() => renameSync(path.join(session.cwd, 'a.txt'), path.join(session.cwd, 'b.txt')));
  const before = readFiles(session.cwd);

  expect(await session.restore({ kind: 'undo', turn: 1 })).toMatchObject({
    status: 'conflict',
    files: ['b.txt'],
    turns: [2],
  });
  expect([readFiles(session.cwd), await undone(session)]).toEqual([before, []]);
});

test('a restore is refused while any session in the folder is mid-turn, and overlapping turns are approximate', async () => {
  const { api, open } = await startWorld();
  const [one, other] = [await open({ worktree: false }), await open({ worktree: false, name: 'Other' })];
  await one.turn({ a: 'a' });
  await api.turns.start(other);
  expect(await one.restore({ kind: 'undo', turn: 1 })).toMatchObject({
    status: 'refused',
    reason: expect.stringContaining('"Other" is in the middle of a turn'),
    forceable: false,
  });
  await one.turn({ b: 'b' });
  await api.turns.end(other);
  expect([...(await one.turns()), ...(await other.turns())].map((turn) => turn.approximate)).toEqual([
    false,
    true,
    true,
  ]);
  expect((await one.restore({ kind: 'undo', turn: 1 })).status).toBe('done');
});

test('restores belong to no turn, are all listed, and each can be reversed', async () => {
  const { api, open } = await startWorld({});
  const session = await open();
  for (const name of ['a', 'b', 'c']) await session.turn({ [name]: `${name}\n` });
  await session.restore({ kind: 'undo', turn: 1 });
  await session.restore({ kind: 'undo', turn: 2 });
  expect((await session.turn({ d: 'd\n' })).files).toEqual(['d']);
  await session.restore({ kind: 'oops', restore: 1 });

  expect(Object.keys(readFiles(session.cwd))).toEqual(['a', 'c', 'd']);
  expect([await undone(session), (await session.now()).added]).toEqual([[2], 3]);
  expect(await api.snapshots.restores(session)).toMatchObject([
    { title: 'Undid turn 1', files: ['a'], reversed: true },
    { title: 'Undid turn 2', reversed: false },
    { title: 'Reversed “Undid turn 1”', afterTurn: 4 },
  ]);
});

test('going back takes hand edits too, and oops returns them', async () => {
  const session = await (await startWorld({})).open();
  await session.turn({ a: '1' });
  await session.turn({ a: '2' });
  writeFiles(session.cwd, { mine: 'by hand' });
  await session.restore({ kind: 'back', turn: 1, before: false });
  expect([readFiles(session.cwd), await undone(session)]).toEqual([{ a: '1' }, [2]]);
  await session.restore({ kind: 'oops' });
  expect([readFiles(session.cwd), await undone(session)]).toEqual([{ a: '2', mine: 'by hand' }, []]);
});

test('undoing one file of several does not mark the turn as undone', async () => {
  const session = await (await startWorld({})).open();
  await session.turn({ a: 'a', b: 'b' });
  await session.restore({ kind: 'undo', turn: 1, file: 'a' });
  expect([readFiles(session.cwd), await undone(session)]).toEqual([{ b: 'b' }, []]);
  await expect(session.restore({ kind: 'undo', turn: 1, file: 'c' })).rejects.toThrow('Turn 1 did not change c.');
});

test('a dry run, and a restore with nothing to change, leave nothing to reverse', async () => {
  const { api, open } = await startWorld({});
  const session = await open();
  await session.turn({ a: 'a' });
  const preview = await api.snapshots.restore({ ...session, request: { kind: 'undo', turn: 1 }, dryRun: true });
  expect(preview).toMatchObject({ status: 'preview', changes: [{ path: 'a', status: 'deleted' }], restore: null });
  expect(await session.restore({ kind: 'back', turn: 1, before: false })).toMatchObject({ changes: [], restore: null });
  await expect(session.restore({ kind: 'oops' })).rejects.toThrow(/no restore to reverse/);
  expect(readFiles(session.cwd)).toEqual({ a: 'a' });
});

test('a file over the limit in the settings is shown on the turn as not covered, and left alone', async () => {
  const { api, open } = await startWorld({}, newWorld());
  await api.settings.update({ maxFileMegabytes: 1 });
  const session = await open();
  const turn = await session.turn(() => writeFileSync(path.join(session.cwd, 'big'), Buffer.alloc(2 ** 20 + 1)));
  expect(turn).toMatchObject({ files: [], notCovered: [{ path: 'big', reason: 'too-large' }] });
  await session.restore({ kind: 'back', turn: 1, before: true });
  expect(Object.keys(readFiles(session.cwd))).toEqual(['big']);
});
