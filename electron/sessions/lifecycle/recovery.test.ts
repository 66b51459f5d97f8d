import { once } from 'node:events';
import { readdirSync, rmSync, utimesSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { pathToFileURL } from 'node:url';
import { expect, test } from 'vitest';
import { readFiles, writeFiles } from '../../../e2e/support/repository';
import { newWorld, startWorld } from '../../../e2e/support/world';
import { TEMPORARY } from '../../base/byte-paths';
import { dividingTime } from '../../base/file-times';

test('a turn left open by a crash is closed as interrupted, and can be undone', async () => {
  const { turnwise, engine, api, open } = await startWorld();
  const { id, cwd } = await open();
  await api.turns.start({ sessionId: id });
  engine.process.kill('SIGKILL');
  writeFiles(cwd, { 'late.txt': 'written as it fell\n' });

  expect(await turnwise.json(['list'], cwd)).toMatchObject([
    { outcome: 'interrupted', files: ['late.txt'], approximate: true },
  ]);
  await turnwise.json(['undo', '1'], cwd);
  expect(readFiles(cwd)).toEqual({ 'README.md': '# Shop\n' });
});

test('a turn that a crash cut off names the ignored files that it deleted or wrote over', async () => {
  const { turnwise, engine, api, open } = await startWorld({ '.gitignore': '.env*\nprivate/\n' });
  const { id, cwd } = await open();
  const names = ['.env', '.env.gone', '.env.same', 'private/keys/id', 'private/notes', 'private/same/file'];
  writeFiles(cwd, Object.fromEntries(names.map((name) => [name, 'secret'])));
  await dividingTime();
  await api.turns.start({ sessionId: id });
  await dividingTime();
  engine.process.kill('SIGKILL');
  writeFiles(cwd, { '.env': '', 'private/notes': '' });
  for (const name of ['.env.gone', 'private/keys/id']) rmSync(path.join(cwd, name));

  const [{ notCovered }] = await turnwise.json(['list'], cwd);
  expect(notCovered.map((one) => `${one.reason} ${one.path}`).sort()).toEqual([
    ...['.env', 'private/keys/', 'private/notes'].map((name) => `changed ${name}`),
    'deleted .env.gone',
  ]);
});

test('an edit made long after a crash is not in the interrupted turn', async () => {
  const { turnwise, engine, api, open } = await startWorld();
  const session = await open();
  await api.turns.start(session);
  writeFiles(session.cwd, { 'agent.txt': 'seen\n' });
  await expect.poll(session.turns).toMatchObject([{ files: ['agent.txt'] }]);
  engine.process.kill('SIGKILL');
  await once(engine.process, 'exit');
  const anHourAgo = new Date(Date.now() - 3_600_000);
  utimesSync(turnwise.data.endpoint, anHourAgo, anHourAgo);
  writeFiles(session.cwd, { 'mine.txt': 'by hand\n' });
  expect(await turnwise.json(['list'], session.cwd)).toMatchObject([{ outcome: 'interrupted', files: ['agent.txt'] }]);
});

test('a restore that was logged just before a crash is tidied up by the next start alone @slow', async () => {
  const turnwise = newWorld();
  const saboteur = path.join(turnwise.root, 'saboteur.mjs');
  writeFileSync(
    saboteur,
    `import { promises } from 'node:fs';
    const { rm } = promises;
    promises.rm = (file, options) =>
      String(file).includes('${TEMPORARY}') ? process.kill(process.pid, 'SIGKILL') : rm(file, options);`,
  );
  turnwise.env.NODE_OPTIONS = `--import=${pathToFileURL(saboteur).href}`;
  const { engine, open } = await startWorld(undefined, turnwise);
  const session = await open();
  const names = readdirSync(session.cwd);
  await session.turn({ 'README.md': 'changed\n', 'added/file': 'added\n' });
  const exited = once(engine.process, 'exit');
  session.restore({ kind: 'undo', turn: 1 }).catch(() => {});
  await exited;
  expect(readdirSync(session.cwd)).toContainEqual(expect.stringContaining(TEMPORARY));

  delete turnwise.env.NODE_OPTIONS;
  await turnwise.serve();
  expect(readdirSync(session.cwd)).toEqual(names);
  expect(readFiles(session.cwd)).toEqual({ 'README.md': '# Shop\n' });
  expect(await turnwise.json(['list'], session.cwd)).toMatchObject([{ undone: true }]);
});
