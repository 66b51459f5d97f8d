import { app, dialog, Menu, shell, type BrowserWindow } from 'electron';
import path from 'node:path';
import { appUrl } from '../../shared/transport';
import { dataFolder } from '../base/data-folder';
import { messageOf } from '../base/refusal';
import { OtherVersion } from '../client';
import { MENU_COMMAND, SHOW_CHOSEN, type ChosenKind } from './channels';
import { EngineLink } from './engine-link';
import { dropOldRuntimes, engineEnvironment, installCommandAndTell, lastingRuntime } from './installation';
import { menuTemplate } from './menu';
import { guardQuit } from './quit';
import { showPresence } from './tray';
import { updateCommand } from './updates';
import { openWindow } from './window';

/** Attaches to the running engine or starts one, and returns the function that shows the app. */
export async function startApp(): Promise<(folder?: string) => void> {
  // `npm run dev` names the page that Vite serves.
  const devUrl = !app.isPackaged && process.env.TURNWISE_DEV_URL;
  let url = '';
  let window: BrowserWindow | null = null;
  let chosen: { kind: ChosenKind; id: string } | null = null;

  const takeChosen = (kind: ChosenKind) => {
    if (chosen?.kind !== kind) return null;
    const { id } = chosen;
    chosen = null;
    return id;
  };
  const pickerFolder = () => {
    const project = link.workspace?.projects.at(-1);
    return project ? path.dirname(project.root) : app.getPath('home');
  };
  const show = async () => {
    const { api } = await link.attach();
    window ??= openWindow({ appUrl: () => url, takeChosen, pickerFolder }).on('closed', () => (window = null));
    if (window.isMinimized()) window.restore();
    window.show();
    return { api, page: window.webContents };
  };
  const showAnd = (act: (shown: Awaited<ReturnType<typeof show>>) => unknown) => void show().then(act).catch(showError);

  const runtime = await lastingRuntime();
  const link = new EngineLink({
    data: dataFolder(),
    runtime,
    env: engineEnvironment(),
    confirmReplace,
    onAttached(engine) {
      url = devUrl || appUrl(engine);
      // On the same port only the fragment differs, so the page stays as it is.
      window?.loadURL(url).catch(console.error);
    },
    onWorkspace: showPresence((sessionId) => {
      chosen = sessionId ? { kind: 'session', id: sessionId } : null;
      showAnd(({ page }) => page.send(SHOW_CHOSEN));
    }),
    // The window waits for the successor of any other engine. In development, the shell's own code is new too.
    onStopped: ({ forApp }) => (forApp || devUrl || !window) && app.quit(),
  });
  await link.attach();
  const closeWindows = guardQuit(link);
  const showWindow = () => void show().catch(showError);
  dropOldRuntimes().catch(console.error);

  const template = menuTemplate(process.platform, {
    send: (command) => showAnd(({ page }) => page.send(MENU_COMMAND, command)),
    showLog: () => shell.showItemInFolder(dataFolder().log),
    // npm has installed the command of an app that is not packaged.
    installCommand: app.isPackaged ? () => void installCommandAndTell(runtime).catch(showError) : null,
    checkForUpdates: updateCommand({ link, closeWindows, showWindow }),
  });
  Menu.setApplicationMenu(Menu.buildFromTemplate(template));
  app.on('activate', showWindow);

  return (folder) =>
    showAnd(async ({ api, page }) => {
      if (!folder) return;
      chosen = { kind: 'project', id: (await api.projects.add({ folder })).id };
      if (!page.isDestroyed()) page.send(SHOW_CHOSEN);
    });
}

/** A user who has just declined to replace an engine needs no more words about it. */
export function showError(error: unknown): void {
  if (!(error instanceof OtherVersion)) dialog.showErrorBox('Turnwise', messageOf(error));
}

async function confirmReplace(message: string) {
  const { response } = await dialog.showMessageBox({
    type: 'warning',
    message,
    detail: 'Replacing the engine interrupts its agents. Their turns so far are kept, and their sessions resume.',
    buttons: ['Leave It Running', 'Replace It'],
    defaultId: 0,
    cancelId: 0,
  });
  return response === 1;
}
