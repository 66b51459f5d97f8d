import { setTimeout as delay } from 'node:timers/promises';
import { fileURLToPath } from 'node:url';
import { version } from '../../package.json';
import { createDataFolder, dataFolder } from '../base/data-folder';
import { keepHeapSmall } from '../base/heap';
import { logFailedStart, logFaults } from '../base/log';
import { EngineRunning } from '../client';
import { startEngine, type Engine, type EngineOptions } from './engine';

/** Longer than an engine that a command started takes to leave after that command. */
const PATIENCE_MS = 5000;

export type ServeOptions = Omit<EngineOptions, 'pageFolder'>;

/** Runs the engine in this process, once any that is on its way out has gone. */
export async function startOwnEngine(options: ServeOptions): Promise<Engine> {
  createDataFolder(dataFolder());
  logFaults(version);
  // A fault in one session must not end every agent.
  process.on('unhandledRejection', (error) => console.error(error));
  process.on('uncaughtException', (error) => console.error(error));
  const pageFolder = fileURLToPath(new URL(/* @vite-ignore */ '../renderer', import.meta.url));
  for (const end = Date.now() + PATIENCE_MS; ; await delay(100)) {
    try {
      const engine = await startEngine({ ...options, pageFolder });
      keepHeapSmall();
      return engine;
    } catch (error) {
      if (error instanceof EngineRunning && Date.now() <= end) continue;
      logFailedStart(error);
      throw error;
    }
  }
}
