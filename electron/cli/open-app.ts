import { realpath } from 'node:fs/promises';
import path from 'node:path';
import { appUrl } from '../../shared/transport';
import { dataFolder } from '../base/data-folder';
import { currentFolder, expandHome } from '../base/paths';
import { OPENED_VARIABLE, STARTED_IN_VARIABLE } from '../base/variables';
import { connect, retireOtherVersion } from '../client';
import { confirmReplace, withEngine } from './common/engine-client';
import { print, say } from './common/output';
import { serve } from './common/serve';
import type { GlobalOptions } from './common/target';
import { hasDisplay, runDesktopApp } from './desktop-app';

/** Opens the desktop app, or, where Electron cannot start, the same app in a browser. */
export async function openApp(global: GlobalOptions, given?: string): Promise<void> {
  const folder = given === undefined ? undefined : path.resolve(expandHome(given));
  if (folder) process.env[OPENED_VARIABLE] = await realpath(folder).catch(() => folder);
  else process.env[STARTED_IN_VARIABLE] = currentFolder();
  const obstacle = await runDesktopApp(folder ? [`--open=${folder}`] : []);
  if (!obstacle) return;

  await retireOtherVersion(dataFolder(), confirmReplace);
  const running = await connect(dataFolder());
  const engine = running ?? (await serve());
  let projectId;
  try {
    if (folder) projectId = (await withEngine((api) => api.projects.add({ folder }))).id;
  } catch (error) {
    if ('stop' in engine) await engine.stop();
    throw error;
  }
  const url = appUrl(engine.endpoint, projectId);
  say(obstacle);
  say(
    `The desktop app cannot start, so Turnwise is served to your browser. ${running ? '`turnwise stop`' : 'Ctrl+C'} ends it.`,
  );
  print(global, { url }, url);
  // The URL is printed, so a missing browser costs nothing.
  if (hasDisplay()) await (await import('open')).default(url).catch(() => {});
  await ('stopped' in engine ? engine.stopped : engine.closed);
}
