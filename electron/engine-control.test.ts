import { execFile, spawn } from 'node:child_process';
import { once } from 'node:events';
import { cpSync, existsSync, readdirSync, readFileSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { json } from 'node:stream/consumers';
import { promisify } from 'node:util';
import { spawn as spawnInTerminal } from 'node-pty';
import { expect, test } from 'vitest';
import { CLI } from '../e2e/support/turnwise';
import { newWorld, startWorld } from '../e2e/support/world';
import { version } from '../package.json';
import { readEndpoint } from './endpoint-file';
import { script } from './landing/testing';

const ROOT = path.join(import.meta.dirname, '..');

/** The built command under another version number. */
function installOld(turnwise) {
  const folder = path.join(turnwise.root, 'old');
  cpSync(path.join(ROOT, 'dist/node'), folder, { recursive: true });
  for (const file of readdirSync(folder).filter((name) => name.endsWith('.js'))) {
    const code = readFileSync(path.join(folder, file), 'utf8');
    writeFileSync(path.join(folder, file), code.replaceAll(`"${version}"`, '"0.0.1"'));
  }
  writeFileSync(path.join(folder, 'package.json'), '{"type": "module"}');
  symlinkSync(path.join(ROOT, 'node_modules'), path.join(folder, 'node_modules'));
  return path.join(folder, 'cli.js');
}

test('an engine of another version is replaced when it is idle, and otherwise only on the user’s word', async () => {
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

test('a stop that a hook holds up names the process, and it and a second one end when the hook does', async () => {
  const { turnwise, repository, engine, open } = await startWorld();
  const hold = path.join(turnwise.home, 'hold');
  script(path.join(repository, '.git/hooks/post-checkout'), `: > ${hold}; while [ -e ${hold} ]; do sleep 0.05; done`);
  open().catch(() => {});
  await expect.poll(() => existsSync(hold)).toBe(true);

  const stop = async () => {
    const child = spawn(process.execPath, [CLI, '--json', 'stop'], { env: turnwise.env });
    return { printed: json(child.stdout), said: String(await once(child.stderr, 'data')) };
  };
  const [first, second] = [await stop(), await stop()];
  rmSync(hold);
  expect(first.said).toContain(`Still waiting for the engine, process ${engine.process.pid}.`);
  expect(second.said).toContain('Waiting for an engine that is starting or stopping.');
  expect([await first.printed, await second.printed]).toEqual([{ stopped: true }, { stopped: true }]);
});
