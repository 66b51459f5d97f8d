import { access, constants, lstat, mkdir, readFile, writeFile } from 'node:fs/promises';
import path from 'node:path';
import which from 'which';
import { shellQuote } from '../../shared/shell-quote';
import { Refusal } from '../base/refusal';

/** How a script of ours is told from anything else of the same name. */
const MARK = 'Written by the Turnwise app, which replaces this file.';

/** The Electron that runs the engine and the command as Node, and the script that it runs. */
export interface Runtime {
  executable: string;
  cli: string;
}

/** macOS runs a downloaded app that was never moved from a random path, and a disk image is soon ejected. */
export const isPassingThrough = (executable: string) =>
  /\/AppTranslocation\/|^\/Volumes\/Turnwise[^/]*\//.test(executable);

/** The scripts that make the `turnwise` command, by file name. */
export function commandScripts(
  platform: NodeJS.Platform,
  { executable, cli }: Runtime,
  env: NodeJS.ProcessEnv,
): Record<string, string> {
  const forShell = (file: string) => shellQuote(platform === 'win32' ? file.replaceAll('\\', '/') : file);
  // On Windows, Git Bash runs this one.
  const turnwise = `#!/bin/sh\n# ${MARK}\nELECTRON_RUN_AS_NODE=1 exec ${forShell(executable)} ${forShell(cli)} "$@"\n`;
  if (platform !== 'win32') return { turnwise };

  // cmd reads a script in the console's code page, so the user's name, which may be in any alphabet, stays out of it.
  const forCmd = (file: string) => {
    const local = env.LOCALAPPDATA && file.startsWith(`${env.LOCALAPPDATA}\\`) ? env.LOCALAPPDATA : '';
    const rest = file.slice(local.length);
    if (/[^ -~]/.test(rest))
      throw new Refusal(`A Windows script cannot name ${file}. Install Turnwise in its default folder.`);
    return `"${local && '%LOCALAPPDATA%'}${rest.replaceAll('%', '%%')}"`;
  };
  const lines = [
    '@echo off',
    `rem ${MARK}`,
    'setlocal',
    'set ELECTRON_RUN_AS_NODE=1',
    `${forCmd(executable)} ${forCmd(cli)} %*`,
  ];
  return { turnwise, 'turnwise.cmd': [...lines, 'exit /b %errorlevel%', ''].join('\r\n') };
}

/** A folder that needs no administrator, and is on the user's PATH if any such is. */
export async function commandFolder(platform: NodeJS.Platform, home: string, env: NodeJS.ProcessEnv): Promise<string> {
  if (platform === 'win32') {
    return path.win32.join(env.LOCALAPPDATA ?? path.win32.join(home, 'AppData/Local'), 'Microsoft/WindowsApps');
  }
  const own = path.join(home, '.local/bin');
  const onPath = env.PATH?.split(':') ?? [];
  if (platform !== 'darwin' || onPath.includes(own)) return own;
  for (const folder of ['/usr/local/bin', '/opt/homebrew/bin'].filter((folder) => onPath.includes(folder))) {
    if (
      await access(folder, constants.W_OK).then(
        () => true,
        () => false,
      )
    )
      return folder;
  }
  return own;
}

/** Writes the scripts, and resolves to what the user should know next. */
export async function installCommand(folder: string, scripts: Record<string, string>, PATH: string): Promise<string> {
  const files = Object.entries(scripts).map(([name, text]) => ({ file: path.join(folder, name), text }));
  for (const { file } of files) {
    const found = await lstat(file).catch(() => null);
    if (found && !(found.isFile() && (await readFile(file, 'utf8')).includes(MARK))) {
      throw new Refusal(`${file} is already there, and Turnwise did not write it. Move it away and try again.`);
    }
  }
  await mkdir(folder, { recursive: true });
  for (const { file, text } of files) await writeFile(file, text, { mode: 0o755 });

  const first = await which('turnwise', { path: PATH, nothrow: true });
  if (!first) return `It is in ${folder}. Add that folder to your PATH.`;
  if (path.relative(folder, path.dirname(first))) return `It is in ${folder}, but your PATH finds ${first} first.`;
  return `It is in ${folder}. Try \`turnwise --help\` in a terminal.`;
}
