import envPaths from 'env-paths';
import { mkdirSync } from 'node:fs';
import { homedir } from 'node:os';
import path from 'node:path';
import { messageOf, Refusal } from './refusal';

/** Where Turnwise keeps everything that it stores. */
export function dataFolder(root = process.env.TURNWISE_HOME || envPaths('turnwise', { suffix: '' }).data) {
  const at = (...parts: string[]) => path.resolve(root, ...parts);
  return {
    root: at(),
    database: at('turnwise.db'),
    search: at('search.db'),
    damaged: at('damaged'),
    damageNotice: at('damaged', 'notice.txt'),
    settings: at('settings.json'),
    encodings: at('encodings.json'),
    endpoint: at('engine.json'),
    identity: at('engine.key'),
    lock: at('engine.lock'),
    log: at('engine.log'),
    scratch: at('scratch'),
    launchers: at('launchers'),
    bisect: at('bisect'),
    worktrees: worktreesFolder(at('worktrees')),
    landing: at('landing'),
    snapshots: at('snapshots'),
    memory: at('memory'),
    models: at('models'),
    session: (sessionId: string) => at('sessions', sessionId),
    store: (projectId: string) => at('snapshots', `${projectId}.git`),
  };
}

/** Under macOS's `Application Support`, the space would break node-gyp and every script that does not quote a path. */
export const worktreesFolder = (inData: string, platform: string = process.platform) =>
  platform === 'darwin' && inData.includes(' ') ? path.join(homedir(), '.turnwise', 'worktrees') : inData;

export type DataFolder = ReturnType<typeof dataFolder>;

export function createDataFolder({ root }: DataFolder): void {
  try {
    mkdirSync(root, { recursive: true, mode: 0o700 });
  } catch (error) {
    throw new Refusal(`Cannot make the data folder (${messageOf(error)}). TURNWISE_HOME can name another place.`);
  }
}
