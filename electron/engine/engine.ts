import { realpath, rm, utimes } from 'node:fs/promises';
import { version } from '../../package.json';
import type { Endpoint } from '../../shared/transport';
import { isLive } from '../../shared/workspace';
import { AgentCatalog } from '../agents';
import { Changes } from '../base/changes';
import { dataFolder, type DataFolder } from '../base/data-folder';
import { Emitter } from '../base/emitter';
import { hasRoom, isDiskFull, reserveRoom } from '../base/full-disk';
import { log } from '../base/log';
import { every } from '../base/periodic';
import { Refusal } from '../base/refusal';
import { lockForEngine, writeEndpoint } from '../client';
import { openCheckedDatabase } from '../db';
import { Environments } from '../environment';
import { createFeatures, FEATURE_TABLES } from '../features/all';
import { Configs, Projects } from '../projects';
import { startServer } from '../server';
import {
  baseViewOf,
  endSessionProcesses,
  HEARTBEAT_MS,
  recoverFromCrash,
  Sessions,
  SHELLS_EVERY_MS,
  ShellUse,
  type Change,
  type Context,
  type Core,
  type Events,
} from '../sessions';
import { SettingsFile } from '../settings';
import { Stores } from '../turns';
import { createRouter } from './routes/router';
import { shutDown } from './shutdown';

const RECONCILE_EVERY_MS = 3000;
const RECONCILE_CLOSED_EVERY_MS = 10_000;

export interface EngineOptions {
  /** The built renderer. */
  pageFolder: string;
  /** By default the last one, if that is free, so that open pages find the engine again. */
  port?: number;
  forApp?: boolean;
  /** A command started it on the side. */
  forCommand?: boolean;
}

export interface Engine {
  endpoint: Endpoint;
  changes: Changes<Change>;
  /** Whether it has a client, a live terminal, or a turn that is open or waits for room on the disk. */
  inUse(): boolean;
  /** Whether a store has grown, and is still to be collected. */
  isCollecting(): Promise<boolean>;
  stop(): Promise<void>;
  stopped: Promise<void>;
}

export async function startEngine(options: EngineOptions): Promise<Engine> {
  // Agents and git report real paths, and worktrees lie below this one.
  const data = dataFolder(await realpath(dataFolder().root));
  const unlock = lockForEngine(data.lock);
  try {
    return await run(await createContext(data, options), options, unlock);
  } catch (error) {
    unlock();
    // SQLite may call a full disk an I/O error.
    if (!isDiskFull(error) && (await hasRoom(data.root))) throw error;
    throw new Refusal(
      `Turnwise cannot start, because the disk of ${data.root} is full. Nothing was lost. Free some space, and try again.`,
      { cause: error },
    );
  }
}

async function createContext(data: DataFolder, { forCommand = false }: EngineOptions): Promise<Context> {
  const changes = new Changes<Change>();
  const events = new Emitter<Events>();
  const workspaceChanged = () => changes.announce('workspace');
  const database = openCheckedDatabase(data, FEATURE_TABLES);
  const settings = new SettingsFile(data.settings, () => void agents.reread().catch(console.error));
  const environments = new Environments(database, data.launchers, process.env, forCommand);
  const agents: AgentCatalog = new AgentCatalog(settings, environments, workspaceChanged);
  await environments.adoptInEngine();
  return {
    data,
    database,
    settings,
    environments,
    agents,
    stores: new Stores(data, database, settings),
    configs: new Configs(
      database,
      (...change) => void events.emit('trustChanged', ...change).catch(console.error),
      workspaceChanged,
    ),
    changes,
    events,
    launches: new Map(),
    display: { theme: 'dark', size: { cols: 120, rows: 36 } },
  };
}

const touch = (file: string) => utimes(file, new Date(), new Date()).catch(() => {});

async function run(context: Context, options: EngineOptions, unlock: () => void): Promise<Engine> {
  const { data, database, changes } = context;
  const projects = new Projects(data, database, () => changes.announce('workspace'));
  const sessions = new Sessions(context, projects);
  const core: Core = {
    context,
    projects,
    sessions,
    describe: (session) => ({ ...baseViewOf(session), ...features.describeSession(session) }),
  };
  const features = createFeatures(core);
  const recoverFeatures = async (diedBy: number) => {
    for (const part of features.parts) await part.recover?.(diedBy);
  };
  await Promise.all([recoverFromCrash(core, recoverFeatures), projects.checkGit(), context.agents.search()]);

  // For the turns that a full disk has left in memory when the engine stops. Another program may take it first.
  const releaseRoom = await reserveRoom(data.scratch);

  let stopEngine!: () => void;
  const stopRequested = new Promise<void>((resolve) => (stopEngine = () => resolve()));
  const router = createRouter(core, features, stopEngine);
  const server = await startServer({ ...options, context, sessions, router, http: features.http, stopEngine });
  for (const part of features.parts) part.start?.(server.endpoint.port);
  await writeEndpoint(data.endpoint, { ...server.endpoint, pid: process.pid, version, forApp: !!options.forApp });
  log`ready, with ${projects.list().length} projects and ${sessions.active().length} open sessions`;

  const shellUse = new ShellUse();
  const timers = [
    every(HEARTBEAT_MS, () => touch(data.endpoint)),
    every(RECONCILE_EVERY_MS, () => sessions.reconcile()),
    every(RECONCILE_CLOSED_EVERY_MS, () => sessions.reconcileAll()),
    every(SHELLS_EVERY_MS, () => shellUse.look(sessions.active())),
    every(RECONCILE_EVERY_MS, () => context.configs.refresh()),
    every(RECONCILE_EVERY_MS, () => context.settings.refresh()),
    ...features.parts.flatMap(({ periodic = [] }) => periodic.map((job) => every(job.everyMs, () => job.run()))),
  ];

  const stopped = stopRequested.then(async () => {
    const stopAll = (parts: { stop?(): unknown }[]) =>
      Promise.all(parts.map((part) => (async () => part.stop?.())().catch(console.error)));
    // A session lets go of its recording as it stops.
    const recordings = sessions.active().map(({ watching }) => watching);
    const finished = await shutDown([
      ...timers,
      () => server.stopListening(),
      () => rm(data.endpoint, { force: true }),
      () => context.stores.stopCollecting(),
      releaseRoom,
      () => stopAll([...features.parts, sessions]),
      () => touch(data.identity),
      ...features.parts.map((part) => () => part.close?.()),
      () => context.stores.close(),
      () => database.close(),
    ]);
    if (!finished) return giveUp(sessions);
    log`stopped`;
    unlock();
    // Last, so that a client that sees its socket close can start the next engine at once.
    server.disconnectClients(recordings.filter((recording) => isDiskFull(recording?.unsaved)).length);
  });

  return {
    endpoint: server.endpoint,
    changes,
    inUse: () =>
      server.clients > 0 ||
      sessions
        .active()
        .some(
          (session) =>
            isLive(session) ||
            session.beside.states.some(({ running }) => running) ||
            session.followingUp ||
            isDiskFull(session.watching?.unsaved),
        ),
    isCollecting: () => context.stores.areCollecting(),
    stop: () => (stopEngine(), stopped),
    stopped,
  };
}

/** Leaves what is half done to the next start, as a crash would. An exit would wait for a read that hangs. */
async function giveUp(sessions: Sessions) {
  log`could not stop in time`;
  const open = sessions.active().filter(({ row }) => row.closedAt === null);
  await Promise.allSettled(open.map(({ row }) => endSessionProcesses(row.id, null)));
  process.kill(process.pid, 'SIGKILL');
}
