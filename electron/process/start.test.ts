import { once } from 'node:events';
import os from 'node:os';
import { expect, test } from 'vitest';
import { isRunning } from '../../e2e/support/processes';
import { ExitFailure, runProgram } from './run';
import { cancelAllProcesses, startProcess } from './start';

const PLACE = { cwd: os.tmpdir(), env: process.env };
/** Starts a daemon that ignores the request to end, prints its id, and waits. */
const STUBBORN = `
  const stay = 'process.on("SIGTERM", () => {}).on("SIGHUP", () => {}); console.log(process.pid); setInterval(() => {}, 1000)';
  require('child_process').spawn(process.execPath, ['-e', stay], { stdio: 'inherit', detached: true });`;

test.each([
  ['its signal', (controller) => controller.abort()],
  ['a stop of the engine', cancelAllProcesses],
])('a program that is cancelled by %s is gone with all that it started @posix', async (_, cancel) => {
  const controller = new AbortController();
  const options = { ...PLACE, timeoutMs: null, signal: controller.signal };
  const { child, ended } = startProcess(process.execPath, ['-e', STUBBORN], options);
  const daemon = Number(String(await once(child.stdout, 'data')));
  cancel(controller);
  expect(await ended).toEqual({ kind: 'cancelled' });
  expect([child.pid, daemon].map(isRunning)).toEqual([false, false]);
});

test('only an exit code is an answer: a deadline and a missing program are failures of another kind', async () => {
  const failure = (command, source, timeoutMs?) =>
    runProgram(command, ['-e', source], { ...PLACE, timeoutMs, name: 'tool' }).catch((error) => error);
  const failures = [
    await failure(process.execPath, 'console.error("at https://me:key@example.com"); process.exit(3)'),
    await failure(process.execPath, 'setInterval(() => {}, 1000)', 100),
    await failure('turnwise-no-such-program', ''),
  ];
  expect(failures.map((error) => [error instanceof ExitFailure, error.message])).toEqual([
    [true, '`tool` failed.\nat https://example.com'],
    [false, '`tool` failed.\nIt had not finished after 0.1 seconds, and was stopped.'],
    [false, expect.stringContaining('It could not start')],
  ]);
});
