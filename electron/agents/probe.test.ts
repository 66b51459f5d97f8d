import { existsSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { isRunning } from '../../e2e/support/processes';
import { systemVariables } from '../../e2e/support/system';
import { probe } from './probe';

const STAY = 'process.on("SIGTERM", () => {}).on("SIGHUP", () => {}); setInterval(() => {}, 1000);';

/** A launcher like those that npm installs: it hands its pipes to a program that stays, and then runs `rest`. */
function launcher(rest, signal?) {
  const folder = mkdtempSync(path.join(os.tmpdir(), 'turnwise-probe-'));
  const [script, pidFile] = [path.join(folder, 'agent.cjs'), path.join(folder, 'pids')];
  const source = `
    const options = { stdio: 'inherit', detached: true };
    const child = require('child_process').spawn(process.execPath, ['-e', ${JSON.stringify(STAY)}], options);
    child.unref();
    require('fs').writeFileSync(${JSON.stringify(pidFile)}, process.pid + ' ' + child.pid);
    console.log('--session-id');
    ${rest}`;
  writeFileSync(script, source);
  const pids = () => (existsSync(pidFile) ? (readFileSync(pidFile, 'utf8').match(/\d+/g) ?? []).map(Number) : []);
  onTestFinished(() => {
    for (const pid of pids().filter(isRunning)) process.kill(pid, 'SIGKILL');
    rmSync(folder, { recursive: true });
  });
  return { pids, printed: probe({ path: process.execPath, env: systemVariables() }, { args: [script] }, signal) };
}

test('an agent that leaves a program holding its pipes has answered, and that program runs on', async () => {
  const { pids, printed } = launcher('console.error("--port");');
  expect((await printed).split(/\s+/).sort()).toEqual(['', '--port', '--session-id']);
  expect(pids().map(isRunning)).toEqual([false, true]);
});

test('one that has not ended in time is ended with all that it started, even if they ignore the request', async () => {
  const timeUp = new AbortController();
  const { pids, printed } = launcher(STAY, timeUp.signal);
  await expect.poll(pids).toHaveLength(2);
  timeUp.abort();
  expect(await printed).toBe('');
  expect(pids().map(isRunning)).toEqual([false, false]);
});

test('one that fails, or cannot start, has printed nothing', async () => {
  expect(await launcher('process.exitCode = 3;').printed).toBe('');
  expect(await probe({ path: path.join(os.tmpdir(), 'turnwise-no-such-agent'), env: {} }, { args: ['--help'] })).toBe(
    '',
  );
});
