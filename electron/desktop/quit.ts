import { app, dialog } from 'electron';
import type { EngineLink } from './engine-link';
import { outlivesWindow, quitPlan } from './presence';

const [CANCEL, LEAVE_RUNNING] = [0, 1];

/** Decides what the last window's closing and a quit do to the agents. */
export function guardQuit(link: EngineLink): void {
  let stop = false;
  app.on('window-all-closed', () => outlivesWindow(process.platform, link.workspace) || app.quit());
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
