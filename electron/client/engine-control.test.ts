import { execFile, spawn } from 'node:child_process';
import { once } from 'node:events';
import { cpSync, existsSync, readdirSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { promisify } from 'node:util';
import { spawn as spawnInTerminal } from 'node-pty';
import { expect, test } from 'vitest';
import { isRunning } from '../../e2e/support/processes';
import { git } from '../../e2e/support/repository';
import { script } from '../../e2e/support/script';
import { CLI } from '../../e2e/support/turnwise';
import { newWorld, startWorld } from '../../e2e/support/world';
import { version } from '../../package.json';
import { readEndpoint } from './endpoint-file';

const ROOT = path.join(import.meta.dirname, '../..');

/** The built command under another version number. */
function installOld(turnwise) {
  const folder = path.join(turnwise.root, 'old');
  cpSync(path.join(ROOT, 'dist/node'), folder, { recursive: true });
  for (const file of readdirSync(folder).filter((name) => name.endsWith('.js'))) {
    const code = readFileSync(path.join(folder, file), 'utf8');
    writeFileSync(path.join(folder, file), code.replaceAll(`"${version}"`, '"0.0.1"'));
  }
  writeFileSync(path.join(folder, 'package.json'), '{"type": "module"}');
  symlinkSync(path.join(ROOT, 'node_modules'), path.join(folder, 'node_modules'), 'junction');
  return path.join(folder, 'cli.js');
}

test('an engine of another version is replaced when it is idle, and otherwise only on the user’s word @slow', async () => {
  const turnwise = newWorld();
  const { data, env } = turnwise;
  const old = installOld(turnwise);
  const newShell = ['new', '--agent', 'shell', '--repo', turnwise.repository()];
  const startOldShell = () => promisify(execFile)(process.execPath, [old, ...newShell], { env });

  await startOldShell();
  const refused = await turnwise.run(['sessions']);
  expect(refused.code).toBe(1);
  expect(refused.stderr).toMatch(/Turnwise 0\.0\.1 is running, with 1 live session\. `turnwise stop` ends it/);
  expect((await turnwise.run(['serve'])).stderr).toBe(refused.stderr);
  expect(await readEndpoint(data.endpoint)).toMatchObject({ version: '0.0.1' });
  expect(await turnwise.json(['stop'])).toEqual({ stopped: true });
  expect(await readEndpoint(data.endpoint)).toBeNull();

  await startOldShell();
  const terminal = spawnInTerminal(process.execPath, [CLI, 'sessions'], { env });
  const ended = new Promise((resolve) => terminal.onExit(resolve));
  let screen = '';
  terminal.onData((text) => (screen += text));
  await expect.poll(() => screen).toContain('Stop it and its agents? [y/N]');
  terminal.write('y\r');
  expect(await ended).toMatchObject({ exitCode: 0 });
  await turnwise.run(['stop']);

  const idle = spawn(process.execPath, [old, 'serve'], { env });
  const exited = once(idle, 'exit');
  await once(idle.stdout, 'data');
  await turnwise.serve();
  expect(await exited).toEqual([0, null]);
  expect(await readEndpoint(data.endpoint)).toMatchObject({ version });
  expect(await turnwise.json(['sessions'])).toMatchObject([{ suspended: true }, { suspended: true }]);
}, 120_000);

test('a worktree that a hook holds up blocks no other project, and a stop takes it back @posix', async () => {
  const { turnwise, repository, open } = await startWorld();
  const held = path.join(turnwise.home, 'held');
  script(
    path.join(repository, '.git/hooks/post-checkout'),
    `echo $$ > ${held}.new; mv ${held}.new ${held}; exec sleep 600`,
  );
  open().catch(() => {});
  await expect.poll(() => existsSync(held)).toBe(true);
  await turnwise.json(['new', '--agent', 'shell', '--repo', turnwise.repository(undefined, 'other')]);

  expect(await turnwise.json(['stop'])).toEqual({ stopped: true });
  expect(isRunning(Number(readFileSync(held, 'utf8')))).toBe(false);
  expect([git(repository, 'branch'), git(repository, 'worktree', 'list').split('\n').length]).toEqual(['* main', 1]);
});

test('a stop that a filter holds up ends it and keeps the work, and a second stop waits for the first @slow @posix', async () => {
  const { turnwise, repository, api, engine, open } = await startWorld({ '.gitattributes': '*.txt filter=slow\n' });
  const held = path.join(turnwise.home, 'held');
  const session = await open();
  await session.turn({ 'work.txt': 'work\n' });
  git(repository, 'config', 'filter.slow.clean', `: > ${held}; sleep 600`);
  api.sessions.close({ sessionId: session.id, removeWorktree: true }).catch(() => {});
  await expect.poll(() => existsSync(held)).toBe(true);

  const first = turnwise.run(['--json', 'stop']);
  await expect.poll(() => existsSync(turnwise.data.endpoint)).toBe(false);
  const second = await turnwise.run(['--json', 'stop']);
  expect((await first).stderr).toContain(`Still waiting for the engine, process ${engine.process.pid}.`);
  expect(second.stderr).toContain('Waiting for an engine that is starting or stopping.');
  expect([await first, second].map(({ stdout }) => JSON.parse(stdout))).toEqual([{ stopped: true }, { stopped: true }]);
  expect(readFileSync(turnwise.data.log, 'utf8')).toMatch(/hold up the stop\n.*stopped\n$/s);
  expect(readFileSync(path.join(session.cwd, 'work.txt'), 'utf8')).toBe('work\n');
});
