import { app } from 'electron';
import { mkdirSync } from 'node:fs';
import path from 'node:path';
import { APP_ID, START_FAILED } from '../shared/desktop';
import { dataFolder } from './base/data-folder';
import { OtherVersion } from './client';
import { showError, startApp } from './desktop/app';
import { offerMoveToApplications } from './desktop/installation';
import { isSandboxed, mayRunAsStarted } from './desktop/sandbox';

// The single-instance lock lives in this folder, so there is one app for each data folder.
const userData = path.join(dataFolder().root, 'desktop');
mkdirSync(userData, { recursive: true, mode: 0o700 });
app.setPath('userData', userData);
if (process.platform === 'win32') app.setAppUserModelId(app.isPackaged ? APP_ID : process.execPath);
// Forcing a sandbox where the system allows none would end the app.
if (isSandboxed()) app.enableSandbox();

const folder = process.argv.find((argument) => argument.startsWith('--open='))?.slice('--open='.length);

if (app.requestSingleInstanceLock({ folder })) {
  // No top-level await here: `ready` comes only once this module has finished loading.
  const started = app.whenReady().then(async () => {
    if (!(await mayRunAsStarted())) return app.quit();
    return offerMoveToApplications() ? undefined : startApp();
  });
  started
    .then((show) => show?.(folder))
    .catch((error) => {
      showError(error);
      // The `turnwise` command answers a failure with the browser, which a user who has just declined does not want.
      app.exit(error instanceof OtherVersion ? 0 : START_FAILED);
    });
  app.on('second-instance', (_event, _argv, _cwd, data) => {
    void started.then((show) => show?.((data as { folder?: string }).folder)).catch(() => {});
  });
} else {
  app.quit();
}
