import type Electron from 'electron';
import { EventEmitter } from 'node:events';
import { existsSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { version } from '../../../package.json';
import { report } from './user';
import { BrowserWindow, prevented } from './window';

const paths: Record<string, string> = { home: os.homedir() };
const inUserData = (name: string) => path.join(paths.userData!, name);
const events = new EventEmitter();
let quitting = false;
let locked = false;

const dock = {
  setMenu() {},
  bounce: () => (report('bounced'), 0),
} satisfies Partial<Electron.Dock>;

const members = {
  isPackaged: true,
  commandLine: { hasSwitch: (name) => process.argv.includes(`--${name}`) } as Electron.CommandLine,
  whenReady: () => new Promise((ready) => setImmediate(ready)),
  getName: () => 'Turnwise',
  getVersion: () => version,
  getAppPath: () => path.join(process.resourcesPath, 'app'),
  getPath: (name) => paths[name]!,
  setPath: (name, folder) => void (paths[name] = folder),
  enableSandbox: () => report('sandboxed'),
  setBadgeCount: () => true,

  requestSingleInstanceLock(data) {
    if (existsSync(inUserData('lock'))) {
      writeFileSync(inUserData('message'), JSON.stringify(data));
      process.kill(Number(readFileSync(inUserData('lock'), 'utf8')), 'SIGUSR2');
      return false;
    }
    const message = () => JSON.parse(readFileSync(inUserData('message'), 'utf8'));
    process.on('SIGUSR2', () => events.emit('second-instance', {}, [], '', message()));
    writeFileSync(inUserData('lock'), String(process.pid));
    return (locked = true);
  },
  releaseSingleInstanceLock() {
    if (locked) rmSync(inUserData('lock'));
    locked = false;
  },

  quit() {
    if (quitting || prevented(events, 'before-quit')) return;
    quitting = true;
    const windows = BrowserWindow.getAllWindows();
    for (const window of windows) window.close();
    if (windows.length === 0) finishQuit();
  },
  relaunch: (options) => report('relaunched', options?.execPath),
  exit(code = 0) {
    app.releaseSingleInstanceLock();
    events.emit('quit', {}, code);
    process.exit(code);
  },
} satisfies Partial<Electron.App>;

function finishQuit() {
  if (prevented(events, 'will-quit')) quitting = false;
  else app.exit();
}

BrowserWindow.events.on('kept', () => (quitting = false));
BrowserWindow.events.on('none', () => (quitting ? finishQuit() : events.emit('window-all-closed') || app.quit()));

export const app: EventEmitter & Pick<Electron.App, 'quit' | 'exit' | 'releaseSingleInstanceLock'> =
  Object.defineProperty(Object.assign(events, members), 'dock', {
    get: () => (process.platform === 'darwin' ? dock : undefined),
  });
