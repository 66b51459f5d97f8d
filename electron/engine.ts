import { realpath, rm, utimes } from 'node:fs/promises';
import { version } from '../package.json';
import type { Endpoint } from '../shared/transport';
import { isLive } from '../shared/workspace';
import { AgentCatalog } from './agents/catalog';
import { Attention } from './attention/attention';
import { Changes } from './changes';
import { dataFolder, type DataFolder } from './data-folder';
import { openCheckedDatabase } from './db/database';
import { writeEndpoint } from './endpoint-file';
import { lockDataFolder } from './engine-lock';
import { LandingQueue } from './landing/queue';
import { log } from './log';
import { McpGrants } from './memory/mcp-grants';
import { Memories } from './memory/memories';
import { Overlaps } from './overlaps/overlaps';
import { startServer } from './server/server';
import type { Context } from './sessions/context';
import { Projects } from './sessions/projects';
import { HEARTBEAT_MS, recoverFromCrash } from './sessions/recovery';
import { Retention } from './sessions/retention';
import { Sessions } from './sessions/sessions';
import { SHELLS_EVERY_MS, ShellUse } from './sessions/shell-use';
import { Stores } from './sessions/stores';
import { SettingsFile } from './settings';
import { Tasks } from './tasks/tasks';
import { Configs } from './verify/configs';
import { Goals } from './verify/goal/goals';
import { VerifyLog } from './verify/log';
import { Reviews } from './verify/reviewer/reviews';

const RECONCILE_EVERY_MS = 3000;
/** Timers stand still while a laptop sleeps, so a daily one could be days late. */
const SWEEP_EVERY_MS = 60 * 60 * 1000;

export interface EngineOptions {
  /** The built renderer. */
  pageFolder: string;
  /** By default the last one, if that is free, so that open pages find the engine again. */
  port?: number;
  forApp?: boolean;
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
  const unlock = lockDataFolder(data.lock);
  try {
    return await run(await createContext(data), options, unlock);
  } catch (error) {
    unlock();
    throw error;
  }
}

async function createContext(data: DataFolder): Promise<Context> {
  const changes = new Changes();
  const database = openCheckedDatabase(data);
  const settings = new SettingsFile(data.settings, () => void agents.reread().catch(console.error));
  const agents: AgentCatalog = new AgentCatalog(settings, changes.announce);
  // Git, and the filters and hooks that it runs, must be the ones that the user has in their terminal.
  process.env.PATH = (await agents.environment()).PATH;
  const stores = new Stores(data, database, settings);
  const verifyLog = new VerifyLog(database, changes.announce);
  return {
    data,
    database,
    settings,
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

  const sweep = () => {
    if (!context.settings.problem) retention.sweep({}).catch(console.error);
  };
  const timers = [
    setInterval(sweep, SWEEP_EVERY_MS),
    setInterval(() => void memories.pruneAll(), SWEEP_EVERY_MS),
    setInterval(() => void utimes(data.endpoint, new Date(), new Date()).catch(() => {}), HEARTBEAT_MS),
    setInterval(() => void sessions.reconcile().catch(console.error), RECONCILE_EVERY_MS),
    setInterval(() => void shellUse.look(sessions.list()).catch(console.error), SHELLS_EVERY_MS),
    setInterval(() => context.configs.refresh(), RECONCILE_EVERY_MS),
    setInterval(() => context.settings.refresh(), RECONCILE_EVERY_MS),
  ];
  sweep();

  const stopped = stopRequested.then(async () => {
    timers.forEach(clearInterval);
    attention.stop();
    server.stopListening();
    await rm(data.endpoint, { force: true });
    await Promise.all([landings.stop(), sessions.stop(), overlaps.stop()]);
    await retention.finished();
    await memories.close();
    await context.stores.close();
    context.database.close();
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
