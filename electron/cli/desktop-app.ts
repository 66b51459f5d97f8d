import { execFile, spawn } from 'node:child_process';
import { once } from 'node:events';
import { fileURLToPath } from 'node:url';
import { promisify } from 'node:util';

/** An app that fails later than this did start, and a browser is no cure for that. */
const START_MS = 10_000;

const PACKAGE = fileURLToPath(new URL(/* @vite-ignore */ '../..', import.meta.url));

export const hasDisplay = () => process.platform !== 'linux' || !!(process.env.DISPLAY || process.env.WAYLAND_DISPLAY);

/** Resolves to null when the app has quit, or at once to the reason why it cannot start. */
export async function runDesktopApp(args: string[]): Promise<string | null> {
  if (!hasDisplay()) return 'there is no display';
  const electron = await findElectron();
  if (!electron) return "Electron's binary is not installed and could not be downloaded";

  const { ELECTRON_RUN_AS_NODE: _, ...env } = process.env;
  const startedAt = Date.now();
  const child = spawn(electron, [PACKAGE, ...args], { env, stdio: 'inherit' });
  const [code, signal] = await once(child, 'exit').catch((error: Error) => [error.message]);
  return code === 0 || Date.now() - startedAt > START_MS ? null : `Electron ended with ${signal ?? code}`;
}

/** The package downloads its binary on first use. It is asked in a child, since a failure prints a stack trace. */
async function findElectron() {
  const notice = setTimeout(() => process.stderr.isTTY && console.error('Downloading Electron…'), 2000);
  const asking = promisify(execFile)(process.execPath, ['--print', "require('electron')"], { cwd: PACKAGE });
  const answer = await asking.catch(() => null);
  clearTimeout(notice);
  return answer?.stdout.trim().split('\n').at(-1);
}
