import { app, dialog, Menu, type BrowserWindow } from 'electron';
import { appUrl } from '../../shared/transport';
import { connect } from '../client';
import { dataFolder } from '../data-folder';
import type { Engine } from '../engine';
import { startOwnEngine } from '../own-engine';
import { messageOf } from '../refusal';
import { MENU_COMMAND } from './channels';
import { menuTemplate } from './menu';
import { openWindow } from './window';

/** Attaches to the running engine or starts one, and returns the function that shows the app. */
export async function startApp(): Promise<(folder?: string) => void> {
  const attached = await connect(dataFolder());
  const engine = attached ? null : await startOwnEngine();
  const client = attached ?? (await connect(dataFolder()));
  if (!client) throw new Error('The engine started, but does not answer.');

  let window: BrowserWindow | null = null;
  const show = () => {
    // `npm run dev` names the page that Vite serves.
    const url = (!app.isPackaged && process.env.TURNWISE_DEV_URL) || appUrl(client.endpoint);
    window ??= openWindow(url)
      // Outside macOS the app ends with its window, which must stay if the user decides not to quit.
      .on('close', (event) => {
        if (process.platform === 'darwin' || !engine) return;
        event.preventDefault();
        app.quit();
      })
      .on('closed', () => (window = null));
    if (window.isMinimized()) window.restore();
    window.focus();
    return window;
  };

  const template = menuTemplate(process.platform, (command) => show().webContents.send(MENU_COMMAND, command));
  Menu.setApplicationMenu(Menu.buildFromTemplate(template));
  app.on('activate', show);
  app.on('window-all-closed', () => process.platform !== 'darwin' && app.quit());
  app.on('before-quit', (event) => {
    if (!engine) return;
    event.preventDefault();
    if (mayQuit(engine)) void engine.stop();
  });
  // `turnwise stop` ends the app too: its page could not reach another engine.
  void (engine?.stopped ?? client.closed).finally(() => app.exit());

  return (folder) => {
    show();
    if (!folder) return;
    client.api.projects.add({ folder }).catch((error) => dialog.showErrorBox('Cannot open it', messageOf(error)));
  };
}

function mayQuit(engine: Engine) {
  const working = engine.agentsAtWork();
  if (working === 0) return true;
  const choice = dialog.showMessageBoxSync({
    type: 'warning',
    message: working === 1 ? 'An agent is still at work.' : `${working} agents are still at work.`,
    detail: 'Quitting interrupts them. Their turns so far are kept, and their sessions can be resumed.',
    buttons: ['Keep Working', 'Quit'],
    defaultId: 0,
    cancelId: 0,
  });
  return choice === 1;
}
