import { app, dialog } from 'electron';
import { existsSync } from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { fileURLToPath } from 'node:url';
import { version } from '../../package.json';
import { Refusal } from '../base/refusal';
import { askLogin } from '../environment';
import { dropOtherCopies, inAppImage, keepCopy, withoutAppImage } from './app-image';
import { commandFolder, commandScripts, installCommand, isPassingThrough, type Runtime } from './command';

const HERE: Runtime = {
  executable: process.execPath,
  cli: fileURLToPath(new URL(/* @vite-ignore */ './cli.js', import.meta.url)),
};
const FOLDER = path.dirname(process.execPath);
const copies = () => path.join(app.getPath('userData'), 'app');

/** Files that are still there after the app has quit. */
export async function lastingRuntime(): Promise<Runtime> {
  if (!inAppImage(process.execPath, process.env)) return HERE;
  const copy = await keepCopy(FOLDER, copies(), version);
  const inCopy = (file: string) => path.join(copy, path.relative(FOLDER, file));
  return { executable: inCopy(HERE.executable), cli: inCopy(HERE.cli) };
}

export async function dropOldRuntimes(): Promise<void> {
  if (inAppImage(process.execPath, process.env)) await dropOtherCopies(copies(), version);
}

/** Whether this is an AppImage, or its copy. */
export const hasAppRun = () => existsSync(path.join(FOLDER, 'AppRun'));

export const engineEnvironment = () => (hasAppRun() ? withoutAppImage(process.env, FOLDER) : process.env);

/** True if the app has moved, after which Electron quits and starts it again. */
export function offerMoveToApplications(): boolean {
  if (!isPassingThrough(process.execPath)) return false;
  const choice = dialog.showMessageBoxSync({
    message: 'Move Turnwise to the Applications folder?',
    detail: 'From where it is now, it cannot keep agents running after you quit, or install its command.',
    buttons: ['Move', 'Not Now'],
    cancelId: 1,
  });
  return choice === 0 && app.moveToApplicationsFolder();
}

export async function installCommandAndTell(runtime: Runtime): Promise<void> {
  if (isPassingThrough(runtime.executable)) {
    throw new Refusal('Move Turnwise to the Applications folder and start it from there. Then install the command.');
  }
  const env = { ...process.env, PATH: (await askLogin(process.env)).env.PATH ?? '' };
  const folder = await commandFolder(process.platform, os.homedir(), env);
  const detail = await installCommand(folder, commandScripts(process.platform, runtime, env), env.PATH);
  await dialog.showMessageBox({ message: 'The turnwise command is installed.', detail });
}
