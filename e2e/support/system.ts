import { symlinkSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import which from 'which';
import { windowsTools } from './script';

const WINDOWS = process.platform === 'win32';

/** Without these, Windows finds neither its own programs nor its network stack. */
const OF_WINDOWS = ['SystemRoot', 'SystemDrive', 'windir', 'ComSpec', 'PATHEXT', 'TEMP', 'TMP'];

/** The least that a program needs to run on this system. */
export const systemVariables = (): Record<string, string> =>
  WINDOWS ? Object.fromEntries(OF_WINDOWS.map((name) => [name, process.env[name] ?? ''])) : {};

/** An environment with Node, git and the system's own tools, in which no agent of the machine can be found. */
export function bareEnvironment(home: string, bin: string): Record<string, string> {
  if (WINDOWS) {
    // Node's own folder may hold the shims of agents.
    writeFileSync(path.join(bin, 'node.cmd'), `@"${process.execPath}" %*\r\n`);
    const system = path.join(process.env.SystemRoot ?? '', 'System32');
    const folders = [
      bin,
      path.dirname(which.sync('git')),
      windowsTools(),
      system,
      path.join(system, 'WindowsPowerShell/v1.0'),
    ];
    return {
      ...systemVariables(),
      HOME: home,
      USERPROFILE: home,
      APPDATA: path.join(home, 'AppData/Roaming'),
      LOCALAPPDATA: path.join(home, 'AppData/Local'),
      PATH: folders.join(';'),
      // Git for Windows turns on `core.autocrlf` there.
      GIT_CONFIG_NOSYSTEM: '1',
    };
  }
  symlinkSync(process.execPath, path.join(bin, 'node'));
  symlinkSync(which.sync('git'), path.join(bin, 'git'));
  const PATH = `${bin}:/usr/bin:/bin`;
  // A login shell resets PATH. An engine that a command starts has only its variables, and must fetch no model.
  writeFileSync(path.join(home, '.profile'), `export PATH='${PATH}' HF_HUB_OFFLINE="\${HF_HUB_OFFLINE-1}"\n`);
  const ofMac = process.platform === 'darwin' && { LANG: 'en_US.UTF-8', BASH_SILENCE_DEPRECATION_WARNING: '1' };
  return { HOME: home, PATH, SHELL: '/bin/bash', LANG: 'C.UTF-8', ...ofMac };
}
