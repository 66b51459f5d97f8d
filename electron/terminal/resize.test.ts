import os from 'node:os';
import { expect, test } from 'vitest';
import { Terminal } from './terminal';

test('of sizes that come close together, the last one holds, and a view hears each once', async () => {
  const terminal = new Terminal({
    command: process.execPath,
    args: ['-e', 'process.stdin.once("data", () => process.exit())'],
    cwd: os.tmpdir(),
    env: { SystemRoot: process.env.SystemRoot ?? '' },
    size: { cols: 80, rows: 24 },
    theme: () => 'dark',
    onOutput: () => {},
  });
  const heard = [];
  terminal.attach((message) => message.type === 'size' && heard.push(message.cols));

  for (const cols of [100, 110, 120]) terminal.resize({ cols, rows: 30 });
  terminal.write('\r');
  await terminal.exited;

  expect(terminal.screen.size).toEqual({ cols: 120, rows: 30 });
  expect(heard).toEqual([100, 110, 120]);
});
