import { once } from 'node:events';
import { existsSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:net';
import path from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { isRunning } from '../../e2e/support/processes';
import { readFiles, writeFiles } from '../../e2e/support/repository';
import { startWorld } from '../../e2e/support/world';

async function worldWith(config) {
  const world = await startWorld({ '.gitignore': '.env*\nlocal/\n', 'a.txt': 'a\n' });
  const files = { '.env': 'key', '.env.test': 'test', 'local/[id].json': '{}', 'draft.txt': 'mine' };
  writeFiles(world.repository, { ...files, '.turnwise.json': JSON.stringify(config) });
  const start = (...flags) => world.turnwise.run(['--json', 'new', '--agent', 'shell', ...flags], world.repository);
  return { ...world, start, trust: () => world.turnwise.json(['trust'], world.repository) };
}

test('a new worktree gets its ignored files, and its set-up once that is trusted, all outside any turn @slow', async () => {
  const setup = 'echo preparing; cat .env > made.txt; echo " $TURNWISE_PORT" >> made.txt';
  const { api, turnwise, start, trust } = await worldWith({ copy: ['.env*', 'local', 'draft.txt'], setup });
  const early = await start();
  expect(early).toMatchObject({ code: 0, stderr: expect.stringMatching(/Did not copy draft.txt[^]*not trusted/) });
  const first = JSON.parse(early.stdout);
  expect(Object.keys(readFiles(first.cwd))).toEqual(['.env', '.env.test', '.gitignore', 'a.txt', 'local/[id].json']);

  await trust();
  expect((await api.sessions.find({ key: first.id }))[0].setup.text).toBe('The set-up has not run yet.');
  writeFiles(first.cwd, { '.env': 'edited' });
  expect((await turnwise.run(['setup'], first.cwd)).stderr).toContain('\npreparing\n');
  expect(readFiles(first.cwd)['made.txt']).toBe(`edited ${first.port}\n`);
  await api.turns.start({ sessionId: first.id });
  expect((await api.turns.end({ sessionId: first.id })).files).toEqual([]);

  const second = JSON.parse((await start()).stdout);
  expect(readFiles(second.cwd)['made.txt']).toBe(`key ${second.port}\n`);
  expect(await api.review.outsideEdits({ sessionId: second.id })).toEqual([]);
  expect(Math.abs(second.port - first.port)).toBeGreaterThanOrEqual(10);
});

test('a failed set-up keeps the agent and its prompt waiting until a retry works, and closing ends one that runs @slow @posix', async () => {
  const setup = 'echo $$ > ~/pid; while [ -e ~/hold ]; do sleep 0.05; done; cat ~/needed';
  const { api, turnwise, start, trust, open } = await worldWith({ setup });
  await trust();
  const failed = await start('--prompt', 'echo first-$((1 + 1))');
  expect(failed).toMatchObject({
    code: 1,
    stderr: expect.stringMatching(/No such file[^]*exit code 1.*turnwise setup/),
  });
  const { id: sessionId, cwd, state } = JSON.parse(failed.stdout);
  expect(state).toBe('exited');

  writeFiles(turnwise.home, { needed: 'here' });
  expect(await turnwise.json(['setup'], cwd)).toMatchObject({ state: 'idle', setup: { status: 'done' } });
  await expect.poll(() => api.terminal.screen({ sessionId })).toMatch(/^first-2$/m);

  writeFiles(turnwise.home, { hold: '', pid: '' });
  const starting = open();
  const pid = () => Number(readFileSync(path.join(turnwise.home, 'pid'), 'utf8'));
  await expect.poll(pid).toBeGreaterThan(0);
  await api.sessions.close({ sessionId: (await api.sessions.list()).at(-1).id });
  expect(isRunning(pid())).toBe(false);
  expect((await starting).setup.text).toMatch(/cancelled/);
});

test('a file that only the main checkout ignores is not copied, and a link that leads outside still works @posix', async () => {
  const { turnwise, repository, start } = await worldWith({ copy: ['.env*', '*.key'] });
  writeFiles(repository, { '.gitignore': '.env*\n*.key\n', 'b.key': 'secret', '.env.key': 'both' });
  writeFiles(turnwise.home, { shared: 'linked' });
  symlinkSync('../shared', path.join(repository, '.env.link'));
  const { stdout, stderr } = await start();
  expect(stderr).toContain('Did not copy b.key');
  const files = readFiles(JSON.parse(stdout).cwd);
  expect([files['b.key'], files['.env.key'], files['.env.link']]).toEqual([undefined, 'both', 'linked']);
});

test('nothing is copied from outside the repository, and a port that is in use is not handed out', async () => {
  const { turnwise, start } = await worldWith({ copy: ['../secret'] });
  writeFileSync(path.join(turnwise.home, 'secret'), '');
  const refused = await start();
  expect(refused).toMatchObject({ code: 1, stderr: expect.stringContaining('within the repository') });
  const { cwd, port } = JSON.parse(refused.stdout);
  expect(existsSync(path.join(cwd, '../secret'))).toBe(false);

  await turnwise.json(['close'], cwd);
  const server = createServer();
  onTestFinished(() => void server.close());
  // Another test's engine may be trying the port at this moment.
  await expect.poll(() => once(server.listen(port + 3, '127.0.0.1'), 'listening')).toEqual([]);
  expect(JSON.parse((await start()).stdout).port).not.toBe(port);
});
