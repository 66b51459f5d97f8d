import { onTestFinished } from 'vitest';
import type { Api, NewSession } from '../../shared/contract';
import type { Resolutions } from '../../shared/snapshots';
import type { RestoreRequest } from '../../shared/turns';
import { writeFiles } from './repository';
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

/** Short ways to act on one session. */
export function drive(api: Api, sessionId: string, cwd: string) {
  return {
    sessionId,
    now: async () => (await api.sessions.list()).find(({ id }) => id === sessionId)!,
    turns: () => api.turns.list({ sessionId }),
    keys: (text: string) => api.terminal.keys({ sessionId, text }),
    screen: () => api.terminal.screen({ sessionId }),
    restore: (request: RestoreRequest, resolutions?: Resolutions) =>
      api.snapshots.restore({ sessionId, request, resolutions }),
    /** Marks a turn by hand, which writes the given files or runs the given function. */
    async turn(change: Record<string, string> | (() => void), prompt = '') {
      await api.turns.start({ sessionId, prompt });
      if (typeof change === 'function') change();
      else writeFiles(cwd, change);
      return api.turns.end({ sessionId });
    },
  };
}
