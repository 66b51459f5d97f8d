import { copyFileSync, existsSync, readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { start } from '../testing/start';
import { copyWindowsAcls, startAsCopies } from './carry-over';

async function replacements() {
  const p = await start({ plain: 'a\n', "it's guarded": 'b\n' });
  return ['plain', "it's guarded"].map((name) => ({ old: p.path(name), new: p.path(`${name}.new`) }));
}
const contents = (files) => files.map((file) => (existsSync(file.new) ? readFileSync(file.new, 'utf8') : null));

test('on macOS, only a file with an ACL starts as a copy, and it starts empty', async () => {
  const files = await replacements();
  const run = async (command, args) => {
    if (command === '/usr/bin/find') return `${files[1].old}\0`;
    expect([command, args[0]]).toEqual(['/bin/cp', '-p']);
    copyFileSync(args[1], args[2]);
  };
  await startAsCopies(files, { platform: 'darwin', run });
  expect(contents(files)).toEqual([null, '']);
});

test('on Windows, every file starts as an empty copy, and PowerShell gets the paths as data', async () => {
  const files = await replacements();
  const calls = [];
  const system = { platform: 'win32', run: async (_, args, input) => calls.push([args.join(' '), JSON.parse(input)]) };
  await startAsCopies(files, system);
  await copyWindowsAcls(files, system);
  expect([contents(files), calls]).toEqual([['', ''], [[expect.not.stringContaining('guarded'), files]]]);
});
