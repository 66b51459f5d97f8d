import { existsSync, readFileSync, rmSync } from 'node:fs';
import { expect, test } from 'vitest';
import { start } from '../testing/start';
import { copyAcls, startAsCopy } from './carry-over';

async function replacements() {
  const p = await start({ plain: 'a\n', "it's guarded": 'b\n' });
  return ['plain', "it's guarded"].map((name) => ({ old: p.path(name), new: p.path(`${name}.new`) }));
}
const contents = (files) => files.map((file) => (existsSync(file.new) ? readFileSync(file.new, 'utf8') : null));

test('on macOS, a file with an ACL gets all of its entries, with those that it inherited', async () => {
  const files = await replacements();
  const listed = [
    `-rw-r--r--+ 1 me  staff  2 Jan  1 10:00 ${files[1].old}`,
    ' 0: group:everyone deny write,delete',
    ' 1: 5E1F3C2A-0000-4000-8000-00000000000A allow read',
    ' 2: group:Build Machines inherited allow read,readattr\n',
  ];
  const printed = { '/usr/bin/find': `${files[1].old}\0`, '/bin/ls': listed.join('\n') };
  const changes = [];
  await copyAcls(files, { platform: 'darwin', run: async (...call) => printed[call[0]] ?? changes.push(call) });
  const entries = 'group:everyone:deny:write,delete\ngroup:Build Machines:allow:read,readattr,inherited\n';
  expect(changes).toEqual([['/bin/chmod', ['-E', files[1].new], entries]]);
});

test('on Windows, a file that is still there starts as an empty copy, and PowerShell gets the paths as data', async () => {
  const files = await replacements();
  rmSync(files[0].old);
  const calls = [];
  const system = { platform: 'win32', run: async (_, args, input) => calls.push([args.join(' '), JSON.parse(input)]) };
  for (const file of files) await startAsCopy(file, system);
  await copyAcls(files, system);
  expect([contents(files), calls]).toEqual([[null, ''], [[expect.not.stringContaining('guarded'), files]]]);
});
