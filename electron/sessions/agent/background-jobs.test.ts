import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { expect, onTestFinished, test } from 'vitest';
import { opencode } from '../../agents/opencode/opencode';
import { BackgroundJobs } from './background-jobs';

/** Each program waits for its input, and so ends with the agent. */
const AGENT = `const [program, ...args] = process.argv.slice(1);
  require('node:child_process').spawn(program, args, { detached: true }).on('spawn', () => console.log('started'))`;

test.runIf(process.platform === 'linux').for<[string, boolean]>([
  ['git --no-optional-locks hash-object --stdin', false],
  ['git hash-object --stdin', true],
  ['cat', true],
])('whether `%s` makes an interrupted turn approximate: %s', async ([command, expected]) => {
  const agent = spawn(process.execPath, ['-e', AGENT, ...command.split(' ')]);
  onTestFinished(() => void agent.kill());
  await once(agent.stdout, 'data');
  let approximate = false;
  const jobs = new BackgroundJobs(agent.pid!, ['MARK=none'], opencode, () => (approximate = true));
  jobs.before({ type: 'turn-ended', outcome: 'interrupted' });
  expect(approximate).toBe(expected);
});
