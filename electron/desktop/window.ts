import { BrowserWindow, dialog, Menu, nativeTheme, shell, type Event, type IpcMainInvokeEvent } from 'electron';
import { fileURLToPath } from 'node:url';
import { isFrameable } from '../../shared/run';
import { BASE_COLORS } from '../../shared/theme';
import { PICK_FOLDER, TAKE_CHOSEN, type ChosenKind } from './channels';
import { contextMenuTemplate } from './context-menu';
import { opensOutside, sameOrigin } from './navigation';
import { image } from './resources';

const PERMISSIONS = ['clipboard-read', 'clipboard-sanitized-write'];

interface WindowOptions {
  /** It changes with the engine. */
  appUrl: () => string;
  /** Gives the id of what the user has chosen outside the window. */
  takeChosen: (kind: ChosenKind) => string | null;
  /** Where the folder picker starts, which would otherwise be Downloads. */
  pickerFolder: () => string;
}

export function openWindow({ appUrl, takeChosen, pickerFolder }: WindowOptions): BrowserWindow {
  const window = new BrowserWindow({
    width: 1440,
    height: 900,
    minWidth: 900,
    minHeight: 600,
    title: 'Turnwise',
    icon: image('icon'),
    backgroundColor: BASE_COLORS[nativeTheme.shouldUseDarkColors ? 'dark' : 'light'].background,
    webPreferences: {
      preload: fileURLToPath(new URL(/* @vite-ignore */ '../preload/preload.cjs', import.meta.url)),
      sandbox: true,
      contextIsolation: true,
      nodeIntegration: false,
      spellcheck: false,
    },
  });
  const { webContents: page } = window;
  // The session fetches dictionaries from the network even for a page that checks no spelling.
  page.session.setSpellCheckerEnabled(false);
  page.session.setSpellCheckerLanguages([]);

  page.setWindowOpenHandler(({ url }) => {
    if (opensOutside(url)) shell.openExternal(url).catch(console.error);
    return { action: 'deny' };
  });
  const stayInApp = (event: Event<{ url: string; isMainFrame: boolean }>) => {
    if (!(event.isMainFrame ? sameOrigin(event.url, appUrl()) : isFrameable(event.url))) event.preventDefault();
  };
  page.on('will-frame-navigate', stayInApp).on('will-redirect', stayInApp);
  page.on('render-process-gone', (_, { reason }) => {
    if (reason === 'clean-exit' || window.isDestroyed()) return;
    const message = 'The window has crashed. Your agents are still running.';
    void dialog
      .showMessageBox(window, { type: 'error', message, buttons: ['Reload', 'Close'], cancelId: 1 })
      .then(({ response }) => window.isDestroyed() || (response === 0 ? page.reload() : window.close()));
  });
  // Unlike a browser, Electron would refuse to close without a word.
  page.on('will-prevent-unload', (event) => {
    const message = 'Some of your edits have not reached the engine.';
    const buttons = ['Stay', 'Discard Them'];
    if (dialog.showMessageBoxSync(window, { type: 'warning', message, buttons, cancelId: 0 }) === 1)
      event.preventDefault();
  });
  page.on('context-menu', (_, params) => {
    const items = contextMenuTemplate(params);
    if (items.length > 0) Menu.buildFromTemplate(items).popup({ window, frame: params.frame ?? undefined });
  });
  page.session.setPermissionRequestHandler((_, permission, answer, { requestingUrl }) =>
    answer(PERMISSIONS.includes(permission) && sameOrigin(requestingUrl, appUrl())),
  );
  page.session.setPermissionCheckHandler(
    (_, permission, origin) => PERMISSIONS.includes(permission) && sameOrigin(origin, appUrl()),
  );
  const fromApp = ({ senderFrame }: IpcMainInvokeEvent) => sameOrigin(senderFrame?.url ?? '', appUrl());
  page.ipc.handle(TAKE_CHOSEN, (event, kind: ChosenKind) => (fromApp(event) ? takeChosen(kind) : null));
  page.ipc.handle(PICK_FOLDER, async (event) => {
    if (!fromApp(event)) return null;
    const picked = await dialog.showOpenDialog(window, {
      title: 'Open a repository',
      defaultPath: pickerFolder(),
      properties: ['openDirectory'],
    });
    return picked.filePaths[0] ?? null;
  });

  window.loadURL(appUrl()).catch(console.error);
  return window;
}

/** Resolves to false if the user stays with unsaved work, which the listener in `openWindow` has asked by then. */
export const closeWindow = (window: BrowserWindow) =>
  new Promise<boolean>((resolve) => {
    window.webContents.once('will-prevent-unload', ({ defaultPrevented }) => defaultPrevented || resolve(false));
    window.once('closed', () => resolve(true)).close();
  });
