import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { expect, onTestFinished, test, vi } from 'vitest';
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
  const jobs = new BackgroundJobs(agent.pid!, ['MARK=none'], opencode, {
    approximate: () => (approximate = true),
    besideCommand() {},
  });
  jobs.before({ type: 'turn-ended', outcome: 'interrupted' });
  expect(approximate).toBe(expected);
});

test.runIf(process.platform === 'linux')(
  'a command that runs and writes nothing is told from one that sleeps',
  async () => {
    const script = `console.log(require('node:child_process').spawn('sh', ['-c', 'trap : USR1; while :; do cat <&3 & wait; done'],
    { detached: true, stdio: ['ignore', 'ignore', 'ignore', 'pipe'] }).pid + '')`;
    const agent = spawn(process.execPath, ['-e', script]);
    const shell = Number(await once(agent.stdout, 'data'));
    onTestFinished(() => void process.kill(-shell, 'SIGKILL'));
    const children = () => readFileSync(`/proc/${shell}/task/${shell}/children`, 'utf8').split(' ').filter(Boolean);
    const asleep = (count) =>
      expect
        .poll(() => [shell, ...children()].map((pid) => /\(.*\) \S/.exec(readFileSync(`/proc/${pid}/stat`, 'utf8'))[0]))
        .toEqual(['(sh) S', ...Array(count).fill('(cat) S')]);
    const report = { approximate: vi.fn(), besideCommand: vi.fn() };
    const jobs = new BackgroundJobs(agent.pid!, ['MARK=none'], opencode, report);
    const turn = async (work = async () => {}) => {
      jobs.baselineFollows();
      jobs.before({ type: 'turn-started', prompt: '', trigger: 'key' });
      report.besideCommand.mockClear();
      await work();
      jobs.before({ type: 'turn-ended', outcome: 'done' });
      return report.besideCommand.mock.calls.length;
    };
    const wake = () => (process.kill(shell, 'SIGUSR1'), asleep(2));
    expect([await turn(() => asleep(1)), await turn(), await turn(wake), await turn()]).toEqual([0, 0, 1, 0]);
    expect(report.approximate).not.toHaveBeenCalled();
  },
);
