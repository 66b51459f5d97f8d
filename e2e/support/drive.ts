import type { Api } from '../../shared/contract';
import type { Resolutions } from '../../shared/snapshots';
import type { RestoreRequest } from '../../shared/turns';
import { writeFiles } from './repository';

/** Short ways to act on one session. */
export function drive(api: Api, sessionId: string, cwd: string) {
  return {
    sessionId,
    now: async () => (await api.sessions.find({ key: sessionId }))[0]!,
    turns: () => api.turns.list({ sessionId }),
    keys: (text: string) => api.terminal.keys({ sessionId, text }),
    screen: () => api.terminal.screen({ sessionId }),
    restore: (request: RestoreRequest, resolutions?: Resolutions) =>
      api.snapshots.restore({ sessionId, request, resolutions }),
    /** Marks a turn by hand, which writes the given files or runs the given function. */
    turn: async (change: Record<string, string> | (() => void), prompt = '') => {
      await api.turns.start({ sessionId, prompt });
      if (typeof change === 'function') change();
      else writeFiles(cwd, change);
      return api.turns.end({ sessionId });
    },
  };
}
