import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { createRequire } from 'node:module';
import path from 'node:path';
import { fileURLToPath } from 'node:url';
import { appUrl } from '../../shared/transport';
import { connect } from '../client';
import { dataFolder } from '../data-folder';
import { expandHome } from '../paths';
import { withEngine } from './engine-client';
import { print, say } from './output';
import { serve } from './serve';
import type { GlobalOptions } from './target';

/** An app that fails later than this did start, and the browser is no cure for that. */
const START_MS = 10_000;

const hasDisplay = () => process.platform !== 'linux' || !!(process.env.DISPLAY || process.env.WAYLAND_DISPLAY);

/** Opens the desktop app, or, where Electron cannot start, the same app in a browser. */
export async function openApp(global: GlobalOptions, given?: string): Promise<void> {
  const folder = given === undefined ? undefined : path.resolve(expandHome(given));
  const obstacle = hasDisplay() ? await runDesktopApp(folder) : 'there is no display';
  if (!obstacle) return;

  const running = await connect(dataFolder());
  const engine = running ?? (await serve());
  try {
    if (folder) await withEngine((api) => api.projects.add({ folder }));
  } catch (error) {
    if ('stop' in engine) await engine.stop();
    throw error;
  }
  const url = appUrl(engine.endpoint);
  say(`The desktop app cannot start (${obstacle}), so Turnwise is served to your browser. Ctrl+C ends it.`);
  print(global, { url }, url);
  // The URL is printed, so a missing browser costs nothing.
  if (hasDisplay()) await (await import('open')).default(url).catch(() => {});
  await ('stopped' in engine ? engine.stopped : engine.closed);
}

/** Resolves when the app has quit, or at once with the reason why it cannot start. */
async function runDesktopApp(folder: string | undefined): Promise<string | null> {
  let electron: string;
  try {
    // Under Node, this package downloads its binary on first use and gives the path.
    electron = createRequire(import.meta.url)('electron');
  } catch {
    return "Electron's binary is not installed and could not be downloaded";
  }
  const { ELECTRON_RUN_AS_NODE: _, ...env } = process.env;
  const app = fileURLToPath(new URL(/* @vite-ignore */ '../..', import.meta.url));
  const startedAt = Date.now();
  const child = spawn(electron, [app, ...(folder ? [`--open=${folder}`] : [])], { env, stdio: 'inherit' });
  const [code, signal] = await once(child, 'exit').catch((error: Error) => [error.message]);
  return code === 0 || Date.now() - startedAt > START_MS ? null : `Electron ended with ${signal ?? code}`;
}
