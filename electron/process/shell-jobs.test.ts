import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, readlinkSync, rmSync } from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { describe, expect, onTestFinished, test } from 'vitest';
import { parseProcArgs } from './macos-table';
import { listProc, readProc } from './proc';
import { shellJobs } from './shell-jobs';
import { withoutEndedParents } from './windows-table';

/** It starts a tool server and a command, which prints process ids. */
const AGENT = `const { spawn } = require('node:child_process');
  spawn('cat');
  spawn('sh', ['-c', process.argv[1]], { detached: true, stdio: ['ignore', 'inherit', 'ignore'] })`;

async function start(command) {
  const cwd = mkdtempSync(path.join(os.tmpdir(), 'turnwise-jobs-'));
  const agent = spawn(process.execPath, ['-e', AGENT, command], { cwd, env: { ...process.env, MARK: cwd } });
  const pids = String(await once(agent.stdout, 'data'))
    .split(' ')
    .map(Number);
  onTestFinished(() => {
    agent.kill();
    for (const { pid } of listProc()) if (pids.includes(pid)) process.kill(pid, 'SIGKILL');
    rmSync(cwd, { recursive: true });
  });
  const written = new Map();
  const table = {
    list() {
      const running = listProc();
      const ours = new Set([process.pid, agent.pid, ...pids]);
      return running.map((one) => ({
        ...one,
        parent: ours.has(one.parent) ? one.parent : null,
        isCommand: one.session === one.pid,
      }));
    },
    countsOf: (pid) => ({ written: written.get(pid) ?? NaN, ran: 1 }),
    detailsOf: (pid) => ({
      args: readProc(pid, 'cmdline').split('\0'),
      environment: readProc(pid, 'environ').split('\0'),
      folder: pid === agent.pid || pids.includes(pid) ? readlinkSync(`/proc/${pid}/cwd`) : '/',
    }),
  };
  return { pids, written, list: shellJobs(agent.pid!, (pairs) => pairs.includes(`MARK=${cwd}`), table) };
}

describe.runIf(process.platform === 'linux')("with Linux's processes in the table", () => {
  test('a command is followed with what it has started, also once its shell has gone, and a tool server is not', async () => {
    const { pids, written, list } = await start('sleep 600 & echo $$ $!; wait');
    const [shell, child] = pids;
    written.set(shell, 1).set(child, 10);
    expect(list()).toMatchObject([{ id: shell, written: 11, ran: 2, args: expect.arrayContaining(['sh', '-c']) }]);
    process.kill(shell, 'SIGKILL');
    await expect.poll(list).toMatchObject([{ id: shell, written: 10, ran: 1 }]);
    written.clear();
    expect(list()).toMatchObject([{ id: shell, written: undefined }]);
    process.kill(child, 'SIGKILL');
    await expect.poll(list).toEqual([]);
  });

  test('an orphan that was never seen with its parent is known by its environment or its folder', async () => {
    const { pids, list } = await start(
      'env -i sleep 600 & a=$!; cd /; sleep 600 & b=$!; env -i sleep 600 & echo $$ $a $b $!',
    );
    const [, inFolder, marked] = pids;
    const names = () => listProc().flatMap(({ pid, name }) => (pids.includes(pid) ? name : []));
    await expect.poll(names).toEqual(['sleep', 'sleep', 'sleep']);
    expect(new Set(list().map(({ id }) => id))).toEqual(new Set([inFolder, marked]));
  });
});

test('on Windows, a parent that is gone or younger than its child is none', () => {
  const processes = [
    { pid: 4, parent: 100, startedAt: 1 },
    { pid: 8, parent: 4, startedAt: 2 },
    { pid: 12, parent: 16, startedAt: 3 },
    { pid: 16, parent: 4, startedAt: 4 },
  ];
  expect(withoutEndedParents(processes).map(({ parent }) => parent)).toEqual([null, 4, null, 4]);
});

test('the arguments of a process on macOS are told from its path and its environment', () => {
  expect(parseProcArgs(Buffer.from('\x03\0\0\0/bin/git\0\0\0git\0\0a b\0A=1 2\0B=\0\0'))).toEqual({
    args: ['git', '', 'a b'],
    environment: ['A=1 2', 'B='],
  });
  expect(parseProcArgs(Buffer.alloc(0))).toEqual({ environment: [] });
});
