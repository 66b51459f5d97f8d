import { execFileSync } from 'node:child_process';
import { expect, test } from 'vitest';
import { fitsArgv, ptyArguments, ptyCommand } from './command-line';

test.skipIf(process.platform === 'win32')('elsewhere, a command is left as it is', () => {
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
  expect(command).toMatch(/(^|\\)cmd\.exe$/i);
  expect(line).toMatch(/^\/d .*\/s \/c ".*claude\.cmd.* (\^*)"a\1 \1&\1 b\1""$/);
});

test('on Windows, each argument of a program stays one, whatever quotes and backslashes it holds', () => {
  const args = ['-p', '', '"fix this" and "that"', 'C:\\my work\\', 'a\\"b', 'C:\\plain\\'];
  expect(ptyArguments(args, 'win32')).toBe(
    String.raw`-p "" "\"fix this\" and \"that\"" "C:\my work\\" "a\\\"b" C:\plain` + '\\',
  );
  expect(ptyArguments([], 'win32')).toEqual([]);
  for (const platform of ['darwin', 'linux']) expect(ptyArguments(args, platform)).toEqual(args);
});

test.each([
  ['linux', [true, true, true, true, false]],
  ['darwin', [true, true, true, true, false]],
  ['win32', [true, false, false, false, false]],
])('on %s, a prompt goes in argv only if it arrives whole', (platform, fits) => {
  const prompts = ['50% of "a" & ^b', 'two\nlines', '%'.repeat(1100), 'a'.repeat(9000), 'é'.repeat(60_000)];
  expect(prompts.map((prompt) => fitsArgv(prompt, platform))).toEqual(fits);
});
