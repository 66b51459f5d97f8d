// Needs only Node, so on Windows it tries ConPTY, `cmd.exe` and `taskkill`.
import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { isRunning } from '../../e2e/support/processes';
import { newWorld } from '../../e2e/support/world';
import { endProcessTree } from '../process/tree';
import { Terminal } from './terminal';

const ARGS = ['"fix this" and "that"', '100% of %PATH% & ^more! | <b>', 'C:\\my work\\', '', '修复 é'];

const PROGRAM = `
  const fs = require('node:fs');
  const child = require('node:child_process').spawn(process.execPath, ['-e', 'setInterval(() => {}, 1000)']);
  fs.writeFileSync('draft', JSON.stringify({ args: process.argv.slice(2), child: child.pid }));
  fs.renameSync('draft', 'report');
  console.log('ready');`;

const launchers = ['a program', ...(process.platform === 'win32' ? ['a .cmd shim'] : [])];

test.each(launchers)('%s gets its arguments as they are, and ends with its child', async (launcher) => {
  const { root, bin, env } = newWorld();
  writeFileSync(path.join(root, 'program.cjs'), PROGRAM);
  const terminal = new Terminal({
    command: launcher === 'a program' ? process.execPath : path.join(bin, 'node.cmd'),
    args: ['program.cjs', ...ARGS],
    cwd: root,
    env,
    size: { cols: 80, rows: 24 },
    theme: () => 'dark',
    onOutput() {},
  });
  const end = async () => endProcessTree(await terminal.root(), 'NO=marker');
  onTestFinished(end);
  terminal.resize({ cols: 100, rows: 30 });

  const report = path.join(root, 'report');
  await expect.poll(() => existsSync(report)).toBe(true);
  const { args, child } = JSON.parse(readFileSync(report, 'utf8'));
  expect(args).toEqual(ARGS);
  expect(isRunning(child)).toBe(true);

  await end();
  await terminal.exited;
  await expect.poll(() => isRunning(child)).toBe(false);
  expect(await terminal.root()).toBeNull();
});
