import { execFileSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, readFileSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { commandFolder, commandScripts, installCommand, isPassingThrough } from './command';

function scratch() {
  const root = mkdtempSync(path.join(os.tmpdir(), 'turnwise-command-'));
  onTestFinished(() => rmSync(root, { recursive: true, force: true }));
  return root;
}

test.skipIf(process.platform === 'win32')('the command runs the app as Node, and replaces only itself', async () => {
  const root = scratch();
  const [bin, other] = [path.join(root, 'bin'), path.join(root, 'other')];
  const cli = path.join(root, `it's $HOME "cli".js`);
  writeFileSync(cli, 'console.log(JSON.stringify([process.env.ELECTRON_RUN_AS_NODE, ...process.argv.slice(2)]))');
  const scripts = (file) => commandScripts('linux', { executable: process.execPath, cli: file }, {});

  expect(await installCommand(bin, scripts('/old/cli.js'), other)).toContain('Add that folder to your PATH');
  expect(await installCommand(bin, scripts(cli), bin)).toContain('turnwise --help');
  const printed = execFileSync(path.join(bin, 'turnwise'), ['a b', '*'], { env: {}, encoding: 'utf8' });
  expect(JSON.parse(printed)).toEqual(['1', 'a b', '*']);

  mkdirSync(other);
  const theirs = path.join(other, 'turnwise');
  writeFileSync(theirs, 'mine', { mode: 0o755 });
  expect(await installCommand(bin, scripts(cli), `${other}:${bin}`)).toContain(`finds ${theirs} first`);
  await expect(installCommand(other, scripts(cli), other)).rejects.toThrow('Turnwise did not write it');
  expect(readFileSync(theirs, 'utf8')).toBe('mine');
  rmSync(theirs);
  symlinkSync(path.join(root, 'gone'), theirs);
  await expect(installCommand(other, scripts(cli), other)).rejects.toThrow('Turnwise did not write it');
});

test("on Windows, the script holds no letter that cmd's code page could misread", async () => {
  const env = { LOCALAPPDATA: 'C:\\Users\\Zoë\\AppData\\Local' };
  const at = (folder) => ({ executable: `${folder}\\Turnwise.exe`, cli: `${folder}\\cli.js` });
  const scripts = commandScripts('win32', at(`${env.LOCALAPPDATA}\\100%`), env);
  expect(scripts['turnwise.cmd']).toContain(
    '\r\n"%LOCALAPPDATA%\\100%%\\Turnwise.exe" "%LOCALAPPDATA%\\100%%\\cli.js" %*\r\n',
  );
  expect(scripts.turnwise).toContain("exec 'C:/Users/Zoë/AppData/Local/100%/Turnwise.exe'");
  expect(() => commandScripts('win32', at('D:\\Zoë'), env)).toThrow('default folder');
  expect(await commandFolder('win32', 'C:\\Users\\Zoë', env)).toBe(`${env.LOCALAPPDATA}\\Microsoft\\WindowsApps`);
});

test("elsewhere, the command goes in the user's own folder", async () => {
  const own = path.join('/home/u', '.local/bin');
  expect(await commandFolder('linux', '/home/u', { PATH: '/usr/local/bin' })).toBe(own);
  expect(await commandFolder('darwin', '/home/u', { PATH: '/usr/bin' })).toBe(own);
});

test('an app that macOS runs from a path that will vanish is known', () => {
  const folders = [
    '/private/var/folders/x/T/AppTranslocation/1F/d',
    '/Volumes/Turnwise 0.1.0-arm64',
    '/Applications',
    '/Volumes/Work/Apps',
  ];
  expect(folders.map((folder) => isPassingThrough(`${folder}/Turnwise.app/Contents/MacOS/Turnwise`))).toEqual([
    true,
    true,
    false,
    false,
  ]);
});
