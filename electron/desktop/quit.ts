import { app, BrowserWindow, dialog } from 'electron';
import { setImmediate } from 'node:timers/promises';
import type { EngineLink } from './engine-link';
import { outlivesWindow, quitPlan } from './presence';
import { closeWindow } from './window';

const [CANCEL, LEAVE_RUNNING] = [0, 1];

/**
 * Decides what the last window's closing and a quit do to the agents. Returns a function that closes the windows
 * without quitting, and resolves to whether they have closed.
 */
export function guardQuit(link: EngineLink): () => Promise<boolean> {
  let stop = false;
  let staying = false;
  app.on('window-all-closed', () => staying || outlivesWindow(process.platform, link.workspace) || app.quit());
  app.on('before-quit', (event) => {
    const plan = quitPlan(link.workspace, link.ownsEngine);
    const choice = plan.warning && warn(plan.warning);
    if (choice === CANCEL) event.preventDefault();
    stop = plan.stop && choice !== LEAVE_RUNNING;
  });
  // Only now have the windows closed, which one with unsaved work can refuse.
  app.on('will-quit', (event) => {
    event.preventDefault();
    void link
      .leave({ stop })
      .catch(console.error)
      .finally(() => app.exit());
  });
  return async () => {
    staying = true;
    const closed = await Promise.all(BrowserWindow.getAllWindows().map(closeWindow));
    // `window-all-closed` follows the last `closed`, and a promise can settle between the two.
    await setImmediate();
    staying = false;
    return closed.every(Boolean);
  };
}

const warn = (message: string) =>
  dialog.showMessageBoxSync({
    type: 'warning',
    message,
    detail:
      'Stopping ends every agent and shell. The turns so far are kept, and the sessions resume at the next start.',
    buttons: ['Cancel', 'Quit and Leave Running', 'Stop and Quit'],
    defaultId: CANCEL,
    cancelId: CANCEL,
  });
