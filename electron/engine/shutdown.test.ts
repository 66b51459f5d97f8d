import { execFileSync } from 'node:child_process';
import { once } from 'node:events';
import { mkdirSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { isRunning } from '../../e2e/support/processes';
import { startWorld } from '../../e2e/support/world';
import { runProgram, startProgram } from '../process/run';
import { shutDown } from './shutdown';

test('a stop goes on past a step that fails, ends a program that holds it up, and gives up on anything else', async () => {
  const logged = vi.spyOn(console, 'error').mockImplementation(() => {});
  onTestFinished(() => logged.mockRestore());
  const hang = () => runProgram('sleep', ['600'], { cwd: os.tmpdir(), env: process.env });
  const last = vi.fn();
  expect(await shutDown([() => Promise.reject(new Error('broken')), hang, last], [100, 30_000])).toBe(true);
  expect(last).toHaveBeenCalledOnce();
  expect(await shutDown([() => new Promise(() => {})], [1, 1])).toBe(false);
});

test('a stop ends a program that no step waits for', async () => {
  const { ended, child } = startProgram('sleep', ['600'], { cwd: os.tmpdir(), env: process.env });
  expect(await shutDown([])).toBe(true);
  expect([isRunning(child.pid), (await ended).code]).toEqual([false, null]);
});

test('`stop` kills an engine that is frozen, and the next one has its sessions @slow @posix', async () => {
  const { turnwise, engine, open } = await startWorld();
  await open();
  engine.process.kill('SIGSTOP');
  const exited = once(engine.process, 'exit');
  const { code, stderr } = await turnwise.run(['stop']);
  expect([code, stderr]).toEqual([0, expect.stringContaining(`process ${engine.process.pid}.\nIt did not answer`)]);
  await exited;
  expect(await turnwise.json(['sessions'])).toMatchObject([{ suspended: true }]);
});

test('config files that link to themselves are named as the problem, and the engine goes on @posix', async () => {
  const { turnwise, repository, open } = await startWorld();
  const session = await open();
  symlinkSync('.turnwise.json', path.join(repository, '.turnwise.json'));
  symlinkSync('settings.json', turnwise.data.settings);
  expect((await turnwise.run(['check'], session.cwd)).stderr).toMatch(/Cannot read .*\.turnwise\.json: ELOOP/);
  expect((await turnwise.run(['doctor'])).stderr).toMatch(/Cannot read .*settings\.json: ELOOP/);
  expect(await session.turn({ 'a.txt': 'a\n' })).toMatchObject({ files: ['a.txt'] });
});

test('a named pipe among the files of git refuses a new session at once @posix', async () => {
  const { repository, open } = await startWorld();
  const pipe = path.join(repository, '.git/info/exclude');
  rmSync(pipe, { force: true });
  mkdirSync(path.dirname(pipe), { recursive: true });
  execFileSync('mkfifo', [pipe]);
  await expect(open()).rejects.toThrow(`${pipe} is a named pipe`);
});

test.each(['new', 'src'])(
  'a named pipe as %s/.gitignore leaves only that folder uncovered @slow @posix',
  async (folder) => {
    const { turnwise, api, open } = await startWorld({ 'src/a.ts': 'a\n', '.gitignore': '*.log\n' });
    const session = await open();
    const pipe = path.join(session.cwd, folder, '.gitignore');
    const turn = await session.turn(() => {
      mkdirSync(path.dirname(pipe), { recursive: true });
      execFileSync('mkfifo', [pipe]);
      for (const name of [`${folder}/x`, 'b.txt', 'c.log']) writeFileSync(path.join(session.cwd, name), 'x\n');
    });
    expect(turn).toMatchObject({ files: ['b.txt'], outcome: 'done' });
    expect(turn.notCovered).toContainEqual({ path: `${folder}/`, reason: 'unreadable' });
    const refusal = `${folder}/.gitignore is a named pipe`;
    await expect(api.sessions.close({ sessionId: session.id, removeWorktree: true })).rejects.toThrow(refusal);
    expect((await turnwise.run(['land', '--dry-run'], session.cwd)).stderr).toContain(refusal);
    rmSync(pipe);
    expect(await session.turn({ [`${folder}/x`]: 'y\n' })).toMatchObject({ files: [`${folder}/x`] });
  },
);
