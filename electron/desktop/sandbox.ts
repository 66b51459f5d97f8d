import { app, dialog } from 'electron';
import { existsSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { hasAppRun } from './installation';

export const isSandboxed = () => !app.commandLine.hasSwitch('no-sandbox');

/** An AppImage's launcher turns the sandbox off, without a word, where the system allows none. */
export async function mayRunAsStarted(): Promise<boolean> {
  const agreed = path.join(app.getPath('userData'), 'runs-without-sandbox');
  if (isSandboxed() || !hasAppRun() || existsSync(agreed)) return true;
  const { response, checkboxChecked } = await dialog.showMessageBox({
    type: 'warning',
    message: 'This system denies an AppImage its sandbox.',
    detail:
      'The sandbox keeps a page in the window, such as a preview of your project, away from your files. To have it, install the .deb instead, or install Turnwise with npm.',
    buttons: ['Quit', 'Run Without the Sandbox'],
    checkboxLabel: 'Do not ask again',
    defaultId: 0,
    cancelId: 0,
  });
  if (response === 1 && checkboxChecked) writeFileSync(agreed, '');
  return response === 1;
}
