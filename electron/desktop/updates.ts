import { app, BrowserWindow, dialog, shell } from 'electron';
import type { AppUpdater } from 'electron-updater';
import { existsSync, readFileSync } from 'node:fs';
import path from 'node:path';
import { version } from '../../package.json';
import type { ReleaseMetadata } from '../../shared/desktop';
import { messageOf } from '../base/refusal';
import { inAppImage } from './app-image';
import type { EngineLink } from './engine-link';
import { activityOf } from './presence';

interface UpdateOptions {
  link: EngineLink;
  /** Resolves once the windows have closed, or to false if the user keeps one for its unsaved work. */
  closeWindows: () => Promise<boolean>;
  showWindow: () => void;
}

/** What Check for Updates does, or null in a build that has no place to look. Nothing else starts a check. */
export function updateCommand(options: UpdateOptions): (() => void) | null {
  if (!app.isPackaged || !existsSync(path.join(process.resourcesPath, 'app-update.yml'))) return null;
  let running: Promise<unknown> | null = null;
  return () => {
    running ??= update(options)
      .catch(showFailure)
      .finally(() => (running = null));
  };
}

async function update(options: UpdateOptions): Promise<unknown> {
  const updater = await loadUpdater();
  const found = await updater.checkForUpdates();
  if (!found) return tell('This copy cannot update itself.', 'Start Turnwise from its AppImage, and check again.');
  if (!found.isUpdateAvailable) return tell('Turnwise is up to date.', `You have version ${version}.`);

  const name = `Turnwise ${found.updateInfo.version}`;
  const offer = (button: string) => ask(`${name} is available.`, `You have version ${version}.`, button);
  const release: ReleaseMetadata = JSON.parse(readFileSync(path.join(app.getAppPath(), 'package.json'), 'utf8'));
  // macOS replaces an app only with one that the same certificate has signed.
  if (process.platform === 'darwin' && !release.signedForMac) {
    if (await offer('Open the Download Page')) await shell.openExternal(`${release.homepage}/releases/latest`);
  } else if (await offer('Download')) {
    await updater.downloadUpdate().finally(() => showProgress(-1));
    await restart(updater, name, options);
  }
}

async function restart(updater: AppUpdater, name: string, options: UpdateOptions) {
  const { link } = options;
  const isAtRest = async () => {
    const activity = activityOf(await link.askWorkspace());
    if (!activity) return true;
    options.showWindow();
    await tell(`${activity}, so Turnwise does not restart.`, `${name} is downloaded. Check for updates again later.`);
    return false;
  };
  const detail = 'Restarting ends every agent and shell. The turns so far are kept, and the sessions resume.';
  if (!(await isAtRest()) || !(await ask(`${name} is ready to install.`, detail, 'Restart'))) return;
  // The installer cannot be called back, so all that can refuse comes first. An agent may have begun meanwhile.
  if (!(await options.closeWindows()) || !(await isAtRest())) return;
  try {
    // On Windows the installer would kill an engine that was left running, whoever had started it.
    await link.leave({ stop: true });
    // A new AppImage starts before this one has ended.
    app.releaseSingleInstanceLock();
    await new Promise((_, failed) => updater.once('error', failed).quitAndInstall(true, true));
  } catch (error) {
    // The engine has stopped, so this version starts anew. Declining the password prompt of a `.deb` also ends here.
    showFailure(error);
    app.relaunch(inAppImage(process.execPath, process.env) ? { execPath: process.env.APPIMAGE } : undefined);
    app.exit();
  }
}

async function loadUpdater() {
  // The updater deletes the file that this names, which may be the AppImage of the terminal that started the app.
  if (!inAppImage(process.execPath, process.env)) delete process.env.APPIMAGE;
  const updater = (await import('electron-updater')).default.autoUpdater;
  updater.logger = null;
  updater.autoDownload = false;
  // A quit can leave agents running, and the files of their engine must then stay.
  updater.autoInstallOnAppQuit = false;
  // The address of the latest release has nothing of the older one to compare with.
  updater.disableDifferentialDownload = true;
  // It would otherwise send an id that tells this installation from every other.
  updater.requestHeaders = { 'x-user-staging-id': 'none' };
  return updater
    .removeAllListeners('download-progress')
    .on('download-progress', ({ percent }) => showProgress(percent / 100));
}

/** A negative fraction removes the bar. */
function showProgress(fraction: number) {
  for (const window of BrowserWindow.getAllWindows()) window.setProgressBar(fraction);
}

/** After their first line, the updater's messages hold headers and stack traces. */
const showFailure = (error: unknown) =>
  dialog.showErrorBox('Turnwise was not updated', `${messageOf(error).split('\n')[0]}\nYour data is unchanged.`);

const tell = (message: string, detail: string) => dialog.showMessageBox({ message, detail });

const ask = async (message: string, detail: string, button: string) =>
  (await dialog.showMessageBox({ message, detail, buttons: [button, 'Not Now'], cancelId: 1 })).response === 0;
