import type Electron from 'electron';
import { EventEmitter } from 'node:events';
import { readFileSync } from 'node:fs';
import { runInNewContext } from 'node:vm';
import { report } from './user';

/** Emits an event that can be prevented, and returns whether it was. */
export function prevented(target: EventEmitter, name: string, details = {}): boolean {
  const event = { ...details, defaultPrevented: false, preventDefault: () => void (event.defaultPrevented = true) };
  target.emit(name, event satisfies Electron.Event);
  return event.defaultPrevented;
}

type Handler = Parameters<Electron.IpcMain['handle']>[1];

class WebContents extends EventEmitter implements Pick<Electron.WebContents, 'send' | 'setWindowOpenHandler'> {
  /** The page's `window`. */
  readonly page: Record<string, unknown> = {};
  readonly #handlers = new Map<string, Handler>();
  readonly #toPage = new EventEmitter();
  readonly ipc = {
    handle: (channel, handler) => void this.#handlers.set(channel, handler),
  } satisfies Partial<Electron.IpcMain>;
  readonly session = {
    setSpellCheckerEnabled() {},
    setSpellCheckerLanguages() {},
    setPermissionRequestHandler: (handler) => void (this.guards.request = handler),
    setPermissionCheckHandler: (handler) => void (this.guards.check = handler),
  } satisfies Partial<Electron.Session>;
  url = '';

  /** The handlers that the shell has set, for a test to call. */
  readonly guards: Record<string, unknown> = {};

  setWindowOpenHandler: Electron.WebContents['setWindowOpenHandler'] = (handler) => void (this.guards.open = handler);
  isDestroyed = () => false;
  send(channel: string, ...args: unknown[]) {
    this.#toPage.emit(channel, {}, ...structuredClone(args));
  }

  /** As in the sandbox, the script can require nothing but a part of Electron. */
  runPreload(file: string) {
    const invoke: Electron.IpcRenderer['invoke'] = async (channel, ...args) =>
      this.#handlers.get(channel)!({ senderFrame: { url: this.url } } as Electron.IpcMainInvokeEvent, ...args);
    const electron = {
      ipcRenderer: Object.assign(this.#toPage, { invoke }),
      contextBridge: {
        exposeInMainWorld: (name, api) => void (this.page[name] = api),
      } satisfies Partial<Electron.ContextBridge>,
    };
    const require = (name: string) => {
      if (name !== 'electron') throw new Error(`A sandboxed preload cannot require ${name}.`);
      return electron;
    };
    runInNewContext(readFileSync(file, 'utf8'), { require, exports: {} });
  }
}

type Methods = 'loadURL' | 'show' | 'close' | 'isMinimized' | 'setProgressBar';

export class BrowserWindow extends EventEmitter implements Pick<Electron.BrowserWindow, Methods> {
  static readonly events = new EventEmitter();
  static readonly #open = new Set<BrowserWindow>();
  static getAllWindows = () => [...BrowserWindow.#open];

  readonly webContents = new WebContents();
  hasUnsavedWork = false;

  constructor(private readonly options: Electron.BrowserWindowConstructorOptions) {
    super();
    BrowserWindow.#open.add(this);
  }

  async loadURL(url: string) {
    this.webContents.url = url;
    this.webContents.runPreload(this.options.webPreferences!.preload!);
    report('loaded', url);
  }
  show = () => report('shown');
  isMinimized = () => false;
  setProgressBar() {}

  close() {
    setImmediate(() => {
      if (this.hasUnsavedWork && !prevented(this.webContents, 'will-prevent-unload')) {
        BrowserWindow.events.emit('kept');
        return;
      }
      BrowserWindow.#open.delete(this);
      report('closed');
      this.emit('closed');
      // Promises settle first, as they do whenever a call from Electron into JavaScript returns.
      if (BrowserWindow.#open.size === 0)
        queueMicrotask(() => process.nextTick(() => BrowserWindow.events.emit('none')));
    });
  }
}
