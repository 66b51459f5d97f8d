import { existsSync, mkdtempSync, readFileSync, rmSync } from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import which from 'which';
import { isRunning } from '../../e2e/support/processes';
import { bareEnvironment } from '../../e2e/support/system';
import { endProcessTree } from '../process/tree';
import { Screen } from './screen';
import { Terminal } from './terminal';

function start(script) {
  const cwd = mkdtempSync(path.join(os.tmpdir(), 'turnwise-terminal-'));
  const env = bareEnvironment(cwd, cwd);
  const terminal = new Terminal({
    command: which.sync('bash', { path: env.PATH }),
    args: ['-c', script],
    cwd,
    env: { ...env, MARK: path.basename(cwd), NODE: process.execPath },
    size: { cols: 40, rows: 10 },
    theme: () => 'light',
    onOutput() {},
  });
  const end = () => endProcessTree(terminal.running ? terminal.pid : null, `MARK=${path.basename(cwd)}`);
  onTestFinished(() => end().then(() => rmSync(cwd, { recursive: true })));
  return { terminal, cwd, end, text: () => terminal.screen.lines().join('\n').trim() };
}

/** A view like the page's. While it is `frozen` it acknowledges nothing. */
function view(terminal, frozen = false) {
  const state = { redraws: 0, owed: 0, received: 0 };
  const viewer = terminal.attach((message) => {
    if (message.type === 'screen')
      Object.assign(state, { screen: new Screen(message, () => {}), redraws: state.redraws + 1 });
    else if (message.type === 'size')
      state.screen.xterm.write('', () => state.screen.xterm.resize(message.cols, message.rows));
    else {
      state.received += message.length;
      state.screen.xterm.write(message, () =>
        frozen ? (state.owed += message.length) : viewer.acknowledge(message.length),
      );
    }
  });
  state.thaw = () => {
    frozen = false;
    viewer.acknowledge(state.owed);
  };
  return state;
}

test('a view that attaches later sees the same text and colours', async () => {
  const { terminal, text } = start(String.raw`printf '\e[?1049h\e[38;2;1;2;3m你好 😀 é\e[0m %s' $COLORTERM; read`);
  await expect.poll(text).toBe('你好 😀 é truecolor');
  const late = view(terminal);
  await late.screen.settled();
  expect(late.screen.lines()).toEqual(terminal.screen.lines());
  expect(late.screen.xterm.buffer.active.getLine(0).getCell(0).getFgColor()).toBe(0x010203);
});

test('a resize reaches the program and every view', async () => {
  const { terminal, text } = start('read; stty size; read');
  const watching = view(terminal);
  terminal.resize({ cols: 101, rows: 31 });
  await expect.poll(() => watching.screen.size).toEqual({ cols: 101, rows: 31 });
  terminal.write('\r');
  await expect.poll(text).toBe('31 101');
});

test('queries are answered with no view attached @posix', async () => {
  const { text } = start(
    String.raw`stty -echo; printf '\e]11;?\a'; read -rd '\' colour; echo "$colour" | tr -d '\033'; read`,
  );
  await expect.poll(text).toBe(']11;rgb:ffff/ffff/ffff');
});

test('a flood reaches a view whole, with the exit code after it', async () => {
  const { terminal } = start('seq 300000; read; exit 3');
  const watching = view(terminal);
  await expect.poll(() => watching.screen.lines().at(-2)).toBe('300000');
  terminal.write('\r');
  expect(await terminal.exited).toBe(3);
});

test('a view that stops drawing is sent a bounded amount, does not stop the program, and catches up @slow', async () => {
  const { terminal, text } = start('seq 1000000; read');
  const frozen = view(terminal, true);
  await expect.poll(text).toMatch(/1000000$/);
  expect(frozen.received).toBeLessThan(2_500_000);
  frozen.thaw();
  await expect.poll(() => frozen.screen.lines()).toEqual(terminal.screen.lines());
  expect(frozen.redraws).toBe(2);
});

test('ending a tree ends children, daemons and processes that ignore signals @posix', async () => {
  const daemon = `require('child_process').spawn('sh', ['-c', 'echo $$ > daemon; exec sleep 600'], { detached: true, stdio: 'ignore' }).unref()`;
  const { terminal, cwd, end } = start(
    `env -i sh -c 'echo $$ > child; trap "" HUP TERM; exec sleep 600' & "$NODE" -e "${daemon.replace('$$', () => '\\$\\$')}"; wait`,
  );
  const pidIn = (name) => existsSync(path.join(cwd, name)) && Number(readFileSync(path.join(cwd, name), 'utf8'));
  await expect.poll(() => pidIn('child') && pidIn('daemon')).toBeGreaterThan(0);
  await end();
  await terminal.exited;
  for (const name of ['child', 'daemon']) await expect.poll(() => isRunning(pidIn(name))).toBe(false);
});
