import { execFileSync } from 'node:child_process';
import { expect, test } from 'vitest';
import { ptyCommand } from './command-line';

test('elsewhere, a command is left as it is', () => {
  expect(ptyCommand('/bin/claude', ['--', 'a & "b"'], {})).toEqual(['/bin/claude', ['--', 'a & "b"']]);
});

test('on Windows, a .cmd shim runs through cmd.exe with one line whose arguments stay text', () => {
  // cross-spawn reads the platform once, when it loads.
  const script = `
    Object.defineProperty(process, 'platform', { value: 'win32' });
    const { ptyCommand } = await import(${JSON.stringify(new URL('command-line.ts', import.meta.url).href)});
    console.log(JSON.stringify(ptyCommand('claude.cmd', ['--', 'a & b'], { env: { PATH: '' } })));`;
  const printed = execFileSync(process.execPath, ['--import=tsx', '--input-type=module', '--eval', script]);
  const [command, line] = JSON.parse(printed.toString());
  expect(command).toBe('cmd.exe');
  expect(line).toMatch(/^\/d .*\/s \/c ".*claude\.cmd.* (\^*)"a\1 \1&\1 b\1""$/);
});
