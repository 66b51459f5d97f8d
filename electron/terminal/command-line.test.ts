import { expect, test } from 'vitest';
import { fitsArgv, ptyCommand } from './command-line';

const CMD = String.raw`C:\Windows\System32\cmd.exe`;
const onWindows = (command, ...args) => ptyCommand(command, args, 'win32', CMD);

test.each(['darwin', 'linux'])('on %s, a command is left as it is', (platform) => {
  expect(ptyCommand('/bin/claude', ['--', 'a & "b"'], platform)).toEqual(['/bin/claude', ['--', 'a & "b"']]);
});

test('on Windows, a .cmd shim runs through cmd.exe with one line whose arguments stay text', () => {
  expect(onWindows(String.raw`C:\R&D tools\claude.CMD`, 'a & b!', '', '%PATH%', 'say "hi" | x', 'C:\\work\\')).toEqual([
    CMD,
    String.raw`/d /e:on /v:off /s /c ""C:\R&D tools\claude.CMD" "a & b!" "" "%%cd:~,%PATH%%cd:~,%" "say ""hi"" | x" "C:\work\\""`,
  ]);
  expect(() => onWindows('claude.cmd', 'a\ndel b')).toThrow('line break');
});

test('on Windows, each argument of a program stays one, whatever quotes and backslashes it holds', () => {
  expect(onWindows('claude.EXE', '-p', '', '"fix this" and "that"', 'C:\\my work\\', 'a\\"b', 'C:\\plain\\')).toEqual([
    'claude.EXE',
    String.raw`-p "" "\"fix this\" and \"that\"" "C:\my work\\" "a\\\"b" C:\plain` + '\\',
  ]);
  expect(onWindows('claude.exe')).toEqual(['claude.exe', []]);
});

test("on Windows, a project's command reaches cmd.exe as it was written", () => {
  expect(onWindows('cmd.exe', '/d', '/s', '/c', 'node "my server.js" %PORT%')).toEqual([
    'cmd.exe',
    '/d /s /c "node "my server.js" %PORT%"',
  ]);
});

test.each([
  ['50% of a & ^b', true, true],
  ['say "hi"', true, false],
  ['two\nlines', true, false],
  ['%'.repeat(1100), true, false],
  ['a'.repeat(9000), true, false],
  ['é'.repeat(60_000), false, false],
])('prompt %# goes in argv only where it arrives whole', (prompt, elsewhere, windows) => {
  const fits = ['linux', 'darwin', 'win32'].map((platform) => fitsArgv(prompt, platform));
  expect(fits).toEqual([elsewhere, elsewhere, windows]);
});
