// Tests use `sh` on every system. On Windows it is the one that comes with git.
import { execFileSync } from 'node:child_process';
import { hash } from 'node:crypto';
import { mkdirSync, rmSync, writeFileSync } from 'node:fs';
import path from 'node:path';

/** The folder in which Git for Windows keeps `sh`, `bash`, `cat` and the like. */
export const windowsTools = () =>
  path.resolve(execFileSync('git', ['--exec-path'], { encoding: 'utf8' }).trim(), '../../../usr/bin');

/** Writes a program in `sh`. Git can start that on Windows too, but one in a `bin` folder needs a shim to be found. */
export function script(file: string, body: string): void {
  mkdirSync(path.dirname(file), { recursive: true });
  // It may be a link to a real program.
  rmSync(file, { force: true });
  writeFileSync(file, `#!/bin/sh\n${body}\n`, { mode: 0o755 });
  if (process.platform === 'win32' && path.basename(path.dirname(file)) === 'bin') {
    writeFileSync(`${file}.cmd`, '@sh "%~dpn0" %*\r\n');
  }
}

/** A check or a set-up that is written for `sh`. Windows runs those in `cmd.exe`, so there it becomes a file in `folder`. */
export function inSh(commands: string, folder: string): string {
  if (process.platform !== 'win32') return commands;
  const file = path.join(folder, `${hash('sha1', commands)}.sh`);
  script(file, commands);
  return `sh "${file}"`;
}
