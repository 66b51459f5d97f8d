import { onTestFinished } from 'vitest';
import type { NewSession } from '../../shared/contract';
import { drive } from './drive';
import { Turnwise } from './turnwise';

/** A world that is thrown away when the current test ends. */
export function newWorld(): Turnwise {
  const turnwise = new Turnwise();
  onTestFinished(() => turnwise.dispose());
  return turnwise;
}

/** A running engine, a repository with `files`, and a client of the API. */
export async function startWorld(files?: Record<string, string>, turnwise = newWorld()) {
  const repository = turnwise.repository(files);
  const engine = await turnwise.serve();
  const { api } = await turnwise.connect();
  const project = await api.projects.add({ folder: repository });
  const open = async (request: Partial<NewSession> = {}) => {
    const session = await api.sessions.create({ projectId: project.id, agent: 'shell', ...request });
    return { ...session, ...drive(api, session.id, session.cwd) };
  };
  return { turnwise, repository, engine, api, project, open };
}
