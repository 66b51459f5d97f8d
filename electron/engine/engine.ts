import { realpath, rm, utimes } from 'node:fs/promises';
import { version } from '../../package.json';
import type { Endpoint } from '../../shared/transport';
import { isLive } from '../../shared/workspace';
import { AgentCatalog } from '../agents/catalog';
import { Attention } from '../features/attention/attention';
import { Changes } from '../base/changes';
import { dataFolder, type DataFolder } from '../base/data-folder';
import { openCheckedDatabase } from '../db/database';
import { writeEndpoint } from '../client/endpoint-file';
import { lockForEngine } from '../client/engine-lock';
import { Environments } from '../environment/environments';
import { LandingQueue } from '../features/landing/queue';
import { log } from '../base/log';
import { McpGrants } from '../features/memory/mcp-grants';
import { Memories } from '../features/memory/memories';
import { Overlaps } from '../features/overlaps/overlaps';
import { every } from '../base/periodic';
import { startServer } from '../server/server';
import { endSessionProcesses } from '../sessions/agent/agent-run';
import type { Context } from '../sessions/context';
import { Projects } from '../projects/projects';
import { HEARTBEAT_MS, recoverFromCrash } from '../sessions/lifecycle/recovery';
import { Retention } from '../features/retention/retention';
import { Sessions } from '../sessions/sessions';
import { SHELLS_EVERY_MS, ShellUse } from '../sessions/shell-use';
import { Stores } from '../turns/stores';
import { SettingsFile } from '../settings/settings';
import { shutDown } from './shutdown';
import { Tasks } from '../features/tasks/tasks';
import { Configs } from '../projects/configs';
import { Goals } from '../features/goals/goals';
import { VerifyLog } from '../features/checks/log';
import { Reviews } from '../features/reviewer/reviews';

const RECONCILE_EVERY_MS = 3000;
/** Timers stand still while a laptop sleeps, so a daily one could be days late. */
const SWEEP_EVERY_MS = 60 * 60 * 1000;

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
  changes: Changes;
  /** Whether it has a client, a live terminal or an open turn. */
  inUse(): boolean;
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
    throw error;
  }
}

async function createContext(data: DataFolder, { forCommand = false }: EngineOptions): Promise<Context> {
  const changes = new Changes();
  const database = openCheckedDatabase(data);
  const settings = new SettingsFile(data.settings, () => void agents.reread().catch(console.error));
  const environments = new Environments(database, process.env, forCommand);
  const agents: AgentCatalog = new AgentCatalog(settings, environments, changes.announce);
  await environments.adoptInEngine();
  const stores = new Stores(data, database, settings);
  const verifyLog = new VerifyLog(database, changes.announce);
  return {
    data,
    database,
    settings,
    environments,
    agents,
    stores,
    configs: new Configs(database, verifyLog, changes.announce),
    verifyLog,
    mcpGrants: new McpGrants(),
    changes,
    display: { theme: 'dark', size: { cols: 120, rows: 36 } },
  };
}

async function run(context: Context, options: EngineOptions, unlock: () => void): Promise<Engine> {
  const { data, changes } = context;
  const projects = new Projects(context);
  const sessions = new Sessions(context, projects);
  const reviews = new Reviews(context);
  const retention = new Retention(context, projects, sessions);
  await Promise.all([recoverFromCrash(context, sessions), projects.checkGit(), context.agents.search()]);

  const goals = new Goals(context, sessions, reviews);
  const attention = new Attention(context, sessions);
  const memories = new Memories(context, sessions, projects);
  const overlaps = new Overlaps(context, sessions);
  const landings = new LandingQueue();
  const shellUse = new ShellUse(changes.announce);
  const stopRequest = new AbortController();
  const services = {
    context,
    projects,
    sessions,
    retention,
    goals,
    attention,
    reviews,
    memories,
    overlaps,
    landings,
    tasks: new Tasks(context, projects, sessions),
    stop: () => stopRequest.abort(),
  };
  const stopRequested = new Promise((resolve) => stopRequest.signal.addEventListener('abort', resolve));
  const server = await startServer(services, options.pageFolder, options.port);
  await writeEndpoint(data.endpoint, { ...server.endpoint, pid: process.pid, version, forApp: !!options.forApp });
  log`ready, with ${projects.list().length} projects and ${sessions.list().length} sessions`;

  const sweep = async () => context.settings.problem ?? retention.sweep({});
  const timers = [
    every(SWEEP_EVERY_MS, sweep),
    every(SWEEP_EVERY_MS, () => memories.pruneAll()),
    every(HEARTBEAT_MS, () => utimes(data.endpoint, new Date(), new Date()).catch(() => {})),
    every(RECONCILE_EVERY_MS, () => sessions.reconcile()),
    every(SHELLS_EVERY_MS, () => shellUse.look(sessions.list())),
    every(RECONCILE_EVERY_MS, () => context.configs.refresh()),
    every(RECONCILE_EVERY_MS, () => context.settings.refresh()),
  ];
  sweep().catch(console.error);

  const stopped = stopRequested.then(async () => {
    const finished = await shutDown([
      ...timers,
      () => attention.stop(),
      () => server.stopListening(),
      () => rm(data.endpoint, { force: true }),
      () => context.stores.stopCollecting(),
      () => Promise.all([landings, sessions, overlaps].map((part) => part.stop().catch(console.error))),
      () => retention.finished(),
      () => memories.close(),
      () => context.stores.close(),
      () => context.database.close(),
    ]);
    if (!finished) return giveUp(sessions);
    log`stopped`;
    unlock();
    // Last, so that a client that sees its socket close can start the next engine at once.
    server.disconnectClients();
  });

  return {
    endpoint: server.endpoint,
    changes,
    inUse: () =>
      server.clients > 0 || sessions.list().some((session) => isLive(session) || session.shell.state?.running),
    stop: () => (services.stop(), stopped),
    stopped,
  };
}

/** Leaves what is half done to the next start, as a crash would. An exit would wait for a read that hangs. */
async function giveUp(sessions: Sessions) {
  log`could not stop in time`;
  const open = sessions.list().filter(({ row }) => row.closedAt === null);
  await Promise.allSettled(open.map(({ row }) => endSessionProcesses(row.id, null)));
  process.kill(process.pid, 'SIGKILL');
}
