import { app } from 'electron';
import { mkdirSync } from 'node:fs';
import path from 'node:path';
import { dataFolder } from './data-folder';
import { complain, startApp } from './desktop/app';

// The single-instance lock lives in this folder, so there is one app for each data folder.
const userData = path.join(dataFolder().root, 'desktop');
mkdirSync(userData, { recursive: true, mode: 0o700 });
app.setPath('userData', userData);
app.setAppUserModelId('app.turnwise');
app.enableSandbox();

const folder = process.argv.find((argument) => argument.startsWith('--open='))?.slice('--open='.length);

if (app.requestSingleInstanceLock({ folder })) {
  // No top-level await here: `ready` comes only once this module has finished loading.
  const started = app.whenReady().then(startApp);
  started
    .then((show) => show(folder))
    .catch((error) => {
      complain(error);
      app.quit();
    });
  app.on('second-instance', (_event, _argv, _cwd, data) => {
    void started.then((show) => show((data as { folder?: string }).folder)).catch(() => {});
  });
} else {
  app.quit();
}
