import { renameSync } from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { readFiles, writeFiles } from '../../e2e/support/repository';
import { startWorld } from '../../e2e/support/world';

async function setUp() {
  const world = await startWorld({ app: '0\n' });
  const lib = world.turnwise.repository({ lib: '0\n' }, 'a lib');
  const plain = path.join(world.turnwise.home, 'plain');
  writeFiles(plain, { notes: '0\n' });
  const session = await world.open({ addDirs: [lib, plain] });
  const turn = await session.turn(() => {
    writeFiles(session.cwd, { app: '1\n' });
    writeFiles(lib, { lib: '1\n' });
    writeFiles(plain, { notes: '1\n' });
  });
  const all = () => ({ ...readFiles(session.cwd), ...readFiles(lib), ...readFiles(plain) });
  return { ...world, lib, plain, session, turn, all };
}

test('an extra repository is recorded and restored with the main one, and a plain folder is not covered @slow', async () => {
  const { turnwise, api, lib, plain, session, turn, all } = await setUp();
  expect(turn).toMatchObject({
    files: ['app', `${lib}/lib`],
    added: 2,
    notCovered: [{ path: plain, reason: 'not-a-repository' }],
  });
  await api.snapshots.sweep({});
  expect(await turnwise.run(['diff', '1'], session.cwd)).toMatchObject({
    stderr: expect.stringContaining(`--folder ${lib}`),
  });
  expect((await turnwise.run(['diff', '1', '--folder', lib], session.cwd)).stdout).toContain('+++ b/lib\n');

  await session.restore({ kind: 'undo', turn: 1 });
  expect(all()).toEqual({ app: '0\n', lib: '0\n', notes: '1\n' });
  await session.restore({ kind: 'oops' });
  expect(all()).toEqual({ app: '1\n', lib: '1\n', notes: '1\n' });
  await turnwise.json(['undo', '1', '--file', 'lib', '--session', session.id], lib);
  expect(all()).toMatchObject({ app: '1\n', lib: '0\n' });
  await session.restore({ kind: 'back', turn: 1, before: false });
  await session.restore({ kind: 'undo', turn: 1, file: 'app' });
  expect(all()).toMatchObject({ app: '0\n', lib: '1\n' });
});

test('going back asks before it takes out what was written in an extra folder between turns', async () => {
  const { lib, session, all } = await setUp();
  writeFiles(lib, { mine: 'mine\n' });
  await session.turn(() => writeFiles(lib, { lib: '2\n' }));
  expect(await session.restore({ kind: 'back', turn: 1, before: true })).toMatchObject({
    status: 'refused',
    reason: expect.stringContaining('changes to mine that were made outside'),
    forceable: true,
  });
  await session.restore({ kind: 'back', turn: 2, before: true });
  expect(all()).toMatchObject({ lib: '1\n', mine: 'mine\n' });
});

test('a conflict in one folder changes neither', async () => {
  const { lib, session, all } = await setUp();
  await session.turn(() => writeFiles(lib, { lib: '2\n' }));
  const result = await session.restore({ kind: 'undo', turn: 1 });
  expect(result).toMatchObject({ files: [`${lib}/lib`], turns: [2], conflicts: [{ path: `${lib}/lib` }] });
  expect(all()).toMatchObject({ app: '1\n', lib: '2\n' });
  await session.restore({ kind: 'undo', turn: 1 }, { [result.conflicts[0].id]: 'restored' });
  expect(all()).toMatchObject({ app: '0\n', lib: '0\n' });
});

test('a restore is refused while a session of another project works in the extra folder', async () => {
  const { api, lib, session } = await setUp();
  const { id: projectId } = await api.projects.add({ folder: lib });
  const other = await api.sessions.create({ projectId, agent: 'shell', worktree: false });
  await api.turns.start({ sessionId: other.id });
  expect((await session.restore({ kind: 'undo', turn: 1 })).status).toBe('refused');
});

test('an extra folder that is gone is left out, and never counts as emptied', async () => {
  const { lib, session } = await setUp();
  const turn = await session.turn(() => renameSync(lib, `${lib} moved`));
  expect(turn.files).toEqual([]);
  expect((await session.restore({ kind: 'undo', turn: 1 })).notes).toContain(`${lib} is gone, and is not restored.`);
  expect(readFiles(session.cwd)).toEqual({ app: '0\n' });
});
