import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { expect, onTestFinished, test } from 'vitest';
import { listByPs } from './process-table';
import { shellJobs } from './shell-jobs';

/** It starts a tool server and a command, and prints the ids of the command's two processes. */
const AGENT = `const { spawn } = require('node:child_process');
  spawn('cat');
  spawn('sh', ['-c', 'sleep 600 & echo $$ $!; wait'], { detached: true, stdio: ['ignore', 'inherit', 'ignore'] })`;

test('a command is followed with what it has started, also once its shell has gone, and a tool server is not @posix', async () => {
  const agent = spawn(process.execPath, ['-e', AGENT]);
  onTestFinished(() => void agent.kill());
  const [shell, child] = String(await once(agent.stdout, 'data'))
    .split(' ')
    .map(Number);
  const activity = new Map([
    [shell, 1],
    [child, 10],
  ]);
  const list = shellJobs(agent.pid!, { list: listByPs, activityOf: (pid) => activity.get(pid) ?? NaN });
  try {
    expect(list()).toMatchObject([{ id: shell, written: 11, args: expect.arrayContaining(['sh', '-c']) }]);
    process.kill(shell, 'SIGKILL');
    await expect.poll(list).toMatchObject([{ id: shell, written: 10, programs: `${child}` }]);
    activity.clear();
    expect(list()).toMatchObject([{ id: shell, written: undefined }]);
  } finally {
    process.kill(child, 'SIGKILL');
  }
  await expect.poll(list).toEqual([]);
});
