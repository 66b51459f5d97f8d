import { app } from 'electron';
import { mkdirSync } from 'node:fs';
import path from 'node:path';
import { APP_ID } from '../shared/desktop';
import { dataFolder } from './base/data-folder';
import { showError, startApp } from './desktop/app';
import { offerMoveToApplications } from './desktop/installation';

// The single-instance lock lives in this folder, so there is one app for each data folder.
const userData = path.join(dataFolder().root, 'desktop');
mkdirSync(userData, { recursive: true, mode: 0o700 });
app.setPath('userData', userData);
if (process.platform === 'win32') app.setAppUserModelId(app.isPackaged ? APP_ID : process.execPath);
// An AppImage's launcher passes this switch where the system allows no sandbox, and forcing one would end the app.
if (!app.commandLine.hasSwitch('no-sandbox')) app.enableSandbox();

const folder = process.argv.find((argument) => argument.startsWith('--open='))?.slice('--open='.length);

if (app.requestSingleInstanceLock({ folder })) {
  // No top-level await here: `ready` comes only once this module has finished loading.
  const started = app.whenReady().then(() => (offerMoveToApplications() ? null : startApp()));
  started
    .then((show) => show?.(folder))
    .catch((error) => {
      showError(error);
      app.quit();
    });
  app.on('second-instance', (_event, _argv, _cwd, data) => {
    void started.then((show) => show?.((data as { folder?: string }).folder)).catch(() => {});
  });
} else {
  app.quit();
}
