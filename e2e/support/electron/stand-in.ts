// Takes the place of the `electron` module in the built main.js. Electron's declarations type what it offers.
import type Electron from 'electron';
import { EventEmitter } from 'node:events';
import { existsSync } from 'node:fs';
import { request } from 'node:http';
import path from 'node:path';
import { runInThisContext } from 'node:vm';
import { app } from './app';
import { dialog, report, user } from './user';
import { BrowserWindow, prevented } from './window';

export { app, BrowserWindow, dialog };

type Item = Electron.MenuItemConstructorOptions;
let menuBar: Item[] = [];
const flatten = (items: Item[]): Item[] => items.flatMap((item) => [item, ...flatten((item.submenu as Item[]) ?? [])]);

export class Menu implements Pick<Electron.Menu, 'popup'> {
  static buildFromTemplate = (items: Item[]) => new Menu(items);
  static setApplicationMenu = (menu: Menu) => void (menuBar = menu.template);
  constructor(readonly template: Item[]) {}
  popup = () =>
    report(
      'popup',
      this.template.flatMap(({ role, enabled }) => (enabled ? role : [])),
    );
}

export class Tray extends EventEmitter implements Pick<Electron.Tray, 'setContextMenu' | 'setImage' | 'setToolTip'> {
  setContextMenu() {}
  setImage() {}
  setToolTip = (text: string) => report('tray', text);
}

const notifications: Notification[] = [];

export class Notification extends EventEmitter implements Pick<Electron.Notification, 'show' | 'close'> {
  static isSupported = () => true;
  /** On macOS this stands for an unsigned app. */
  show = () => {
    notifications.push(this);
    if (process.platform === 'darwin') this.emit('failed', {}, '');
    else report('notified');
  };
  close() {}
}

export const nativeImage = {
  createFromPath(file) {
    if (!existsSync(file)) throw new Error(`There is no picture at ${file}.`);
    return {} as Electron.NativeImage;
  },
} satisfies Partial<typeof Electron.nativeImage>;
export const nativeTheme = { shouldUseDarkColors: false } satisfies Partial<Electron.NativeTheme>;
export const shell = { openExternal: async (url) => report('opened', url) } satisfies Partial<Electron.Shell>;

// For electron-updater, which is the real one.
export const net = { request };
export const session = { fromPartition: () => undefined };
export const autoUpdater = new EventEmitter();

/** What a test's function is given, in this process. */
const controls = {
  app,
  user,
  prevented,
  notification: () => notifications.at(-1),
  window: () => BrowserWindow.getAllWindows()[0]!,
  labels: () => flatten(menuBar).map(({ label }) => label),
  choose: (label: string) => (flatten(menuBar).find((item) => item.label === label)!.click as () => void)(),
};
export type Controls = typeof controls;

Object.defineProperties(process, {
  platform: { value: process.env.STAND_IN_PLATFORM },
  resourcesPath: { value: path.join(path.dirname(process.execPath), 'resources') },
});
// A library would find the checkout's own package, which downloads the binary.
require.cache[process.env.STAND_IN_FOR!] = module;

process.on('message', ([source, argument]: [string, unknown]) => {
  const result: unknown = runInThisContext(`(${source})`)(controls, argument);
  void Promise.resolve(result).then((value) => process.send?.({ value }));
});
