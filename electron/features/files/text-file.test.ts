import { appendFileSync, mkdtempSync, readdirSync, readFileSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { exchange } from './exchange';
import { writeExclusively } from './in-place';
import { readTextFile, saveTextFile } from './text-file';

vi.mock('./exchange', { spy: true });
const { exchange: realExchange } = await vi.importActual<typeof import('./exchange')>('./exchange');

function setUp() {
  const root = mkdtempSync(path.join(os.tmpdir(), 'turnwise-save-'));
  onTestFinished(() => rmSync(root, { recursive: true }));
  const file = path.join(root, 'a');
  writeFileSync(file, 'old\n');
  const save = async () => {
    const { version: base, style } = await readTextFile(root, 'a');
    const late = { hold: (replaced) => replaced.close(), willOverwrite() {} };
    return !!(await saveTextFile(root, 'a', { text: 'mine\n', base, style }, late));
  };
  const onDisk = () => readdirSync(root).map((name) => readFileSync(path.join(root, name), 'utf8'));
  return { file, save, onDisk };
}

const renames = (text) => (file) => {
  writeFileSync(`${file}.new`, text);
  renameSync(`${file}.new`, file);
};

test.for([
  ['renames a file onto the path', [renames('theirs\n')], ['theirs\n']],
  ['does so twice', [renames('first\n'), renames('second\n')], ['second\n']],
  ['then appends', [renames('theirs\n'), (file) => appendFileSync(file, 'more\n')], ['theirs\nmore\n']],
  ['deletes the file', [(file) => rmSync(file)], []],
])('a save gives way to a program that, at the last instant, %s @posix', async ([, acts, expected]) => {
  const { file, save, onDisk } = setUp();
  for (const act of acts) vi.mocked(exchange).mockImplementationOnce((...paths) => (act(file), realExchange(...paths)));
  expect([await save(), onDisk()]).toEqual([false, expected]);
});

test('a file system that cannot exchange files still saves @posix', async () => {
  const { save, onDisk } = setUp();
  vi.mocked(exchange).mockReturnValueOnce(false);
  expect([await save(), onDisk()]).toEqual([true, ['mine\n']]);
});

test('the write for Windows lengthens and shortens a file, and leaves one that has changed or gone', async () => {
  const { file, onDisk } = setUp();
  const write = async (text, old) => [await writeExclusively(file, Buffer.from(text), Buffer.from(old)), ...onDisk()];
  expect(await write('much longer\n', 'old\n')).toEqual([true, 'much longer\n']);
  expect(await write('s\n', 'much longer\n')).toEqual([true, 's\n']);
  expect(await write('x\n', 'old\n')).toEqual([false, 's\n']);
  rmSync(file);
  expect(await write('x\n', 's\n')).toEqual([false]);
});
