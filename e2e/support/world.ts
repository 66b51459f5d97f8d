import { afterAll, onTestFailed, onTestFinished } from 'vitest';
import type { NewSession } from '../../shared/new-session';
import { drive } from './drive';
import { Turnwise } from './turnwise';

/** A test's engine ends before the optimising compiler has paid for itself. */
const NODE_FLAGS = ['--no-opt'];

/** A world that is thrown away when the current test ends. */
export function newWorld(): Turnwise {
  const turnwise = new Turnwise(NODE_FLAGS);
  onTestFinished(() => turnwise.dispose());
  return turnwise;
}

let shared: { turnwise?: Turnwise; engine?: ReturnType<Turnwise['serve']>; projects: number } | undefined;

/**
 * At the top of a file, lets its `startWorld` calls share one engine, each with a project of its own. A test that
 * changes more than its project, such as a setting, the home folder or the engine's process, passes `newWorld()`.
 */
export function shareEngine(): void {
  shared = { projects: 0 };
  afterAll(() => shared?.turnwise?.dispose());
}

/** The file's shared world, or a new one. A failure throws it away, so that it cannot spoil a later test. */
export function defaultWorld(): Turnwise {
  if (!shared) return newWorld();
  const turnwise = (shared.turnwise ??= new Turnwise(NODE_FLAGS));
  onTestFailed(async () => {
    if (shared?.turnwise !== turnwise) return;
    shared = { projects: 0 };
    await turnwise.dispose();
  });
  return turnwise;
}

/** A running engine, a repository with `files`, and a client of the API. */
export async function startWorld(files?: Record<string, string>, turnwise = defaultWorld()) {
  const sharing = shared?.turnwise === turnwise ? shared : undefined;
  const repository = turnwise.repository(files, sharing && `${++sharing.projects}/shop`);
  const engine = await (sharing ? (sharing.engine ??= turnwise.serve()) : turnwise.serve());
  const { api } = await turnwise.connect();
  const project = await api.projects.add({ folder: repository });
  const open = async (request: Partial<NewSession> = {}) => {
    const session = await api.sessions.create({ projectId: project.id, agent: 'shell', ...request });
    return { ...session, ...drive(api, session.id, session.cwd) };
  };
  return { turnwise, repository, engine, api, project, open };
}
