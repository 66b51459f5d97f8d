import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync } from 'node:fs';
import path from 'node:path';
import { fileURLToPath } from 'node:url';
import { START_FAILED } from '../../shared/desktop';
import { TOO_LATE, within } from '../base/deadline';
import { messageOf } from '../base/refusal';
import { usableElectron } from './electron-binary';

/** An app that crashes later than this did start, and a browser is no cure for that. */
const START_MS = 10_000;

/** How long the command waits for a packaged app to fail, before it gives the terminal back. */
const PACKAGED_START_MS = 1500;

const PACKAGE = fileURLToPath(new URL(/* @vite-ignore */ '../..', import.meta.url));

export const hasDisplay = () => process.platform !== 'linux' || !!(process.env.DISPLAY || process.env.WAYLAND_DISPLAY);

/** Resolves to null when the app has quit or runs by itself, or to sentences that say why it cannot start. */
export async function runDesktopApp(args: string[]): Promise<string | null> {
  if (!hasDisplay()) return 'There is no display.';
  const { ELECTRON_RUN_AS_NODE: _, ...env } = process.env;
  if (process.versions.electron) return startPackagedApp(args, env);
  let electron;
  try {
    electron = await usableElectron(PACKAGE, env);
  } catch (error) {
    return messageOf(error);
  }

  const startedAt = Date.now();
  const child = spawn(electron, [PACKAGE, ...args], { env, stdio: 'inherit' });
  const [code, signal] = await once(child, 'exit').catch((error: Error) => [error.message]);
  // The app has shown its error, for however long. Under Node the engine may yet start.
  if (code === START_FAILED) return 'The desktop app could not start its engine.';
  return code === 0 || Date.now() - startedAt > START_MS ? null : `Electron ended with ${signal ?? code}.`;
}

/** The command that the packaged app installs is that app's executable, run as Node. */
async function startPackagedApp(args: string[], env: NodeJS.ProcessEnv) {
  // An AppImage's launcher knows whether this system allows a sandbox.
  const launcher = path.join(path.dirname(process.execPath), 'AppRun');
  const { APPDIR: _, APPIMAGE: __, ...own } = env;
  const child = spawn(existsSync(launcher) ? launcher : process.execPath, args, {
    env: own,
    detached: true,
    stdio: 'ignore',
  });
  const ended = once(child, 'exit').catch((error: Error) => [error.message]);
  const outcome = await within(PACKAGED_START_MS, ended);
  child.unref();
  return outcome === TOO_LATE || outcome[0] === 0 ? null : `Electron ended with ${outcome[1] ?? outcome[0]}.`;
}
