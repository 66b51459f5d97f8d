import { once } from 'node:events';
import { rmSync } from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { writeFiles } from '../../../e2e/support/repository';
import { startWorld } from '../../../e2e/support/world';

const OLD = 'one\ntwo\nthree\n';
const MINE = 'one\nmine\ntwo\nthree\n';
const NAMES = ['kept.txt', 'lost.txt', 'gone.txt', '.env'];

async function save(api, sessionId, file, text) {
  const { version: base, style } = await api.files.read({ sessionId, path: file });
  expect((await api.files.save({ sessionId, path: file, draft: { text, base, style } })).status).toBe('saved');
}

async function savedInTurn() {
  const world = await startWorld({ '.gitignore': '.env\n' });
  const session = await world.open();
  writeFiles(session.cwd, Object.fromEntries(NAMES.map((name) => [name, OLD])));
  await world.api.turns.start(session);
  for (const name of NAMES) await save(world.api, session.id, name, MINE);
  return { ...world, session };
}

test('a save that a turn writes over is kept and told of, until its lines are back or it is let go', async () => {
  const { api, session } = await savedInTurn();
  const overwritten = async () => (await session.now()).overwritten;
  const paths = async () => (await overwritten()).map((each) => each.path);
  await save(api, session.id, 'lost.txt', `${MINE}mine too\n`);
  writeFiles(session.cwd, { 'kept.txt': `${MINE}four\n`, 'lost.txt': `${OLD}mine too\n`, '.env': OLD });
  rmSync(path.join(session.cwd, 'gone.txt'));
  await expect.poll(paths).toEqual(['gone.txt', '.env', 'lost.txt']);
  await expect.poll(session.now).toMatchObject({ state: 'working', need: { text: 'overwrote your save' } });
  await api.turns.end(session);

  const [gone, , lost] = await overwritten();
  expect([lost.turn, await api.files.readSave({ ...session, id: lost.id })]).toEqual(['turn 1', `${MINE}mine too\n`]);
  await save(api, session.id, 'lost.txt', `${OLD}something else\n`);
  await save(api, session.id, '.env', `${MINE}four\n`);
  await api.files.forgetSave({ ...session, id: gone.id });
  expect(await paths()).toEqual(['lost.txt']);
});

test('it outlasts a crash, and closing mid-turn loses or invents none @slow', async () => {
  const { turnwise, engine, session } = await savedInTurn();
  engine.process.kill('SIGKILL');
  await once(engine.process, 'exit');
  writeFiles(session.cwd, { 'lost.txt': OLD });
  await turnwise.serve();
  const { api } = await turnwise.connect();
  const paths = async () => (await api.sessions.list())[0].overwritten.map((each) => each.path);
  await expect.poll(paths).toEqual(['lost.txt']);

  await api.sessions.resume(session);
  await api.turns.start(session);
  for (const name of ['kept.txt', 'gone.txt']) await save(api, session.id, name, 'new\n');
  writeFiles(session.cwd, { 'gone.txt': OLD });
  await api.sessions.close({ ...session, removeWorktree: true, force: true });
  expect(await paths()).toEqual(['lost.txt', 'gone.txt']);
});
