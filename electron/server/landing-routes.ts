import { implement } from '@orpc/server';
import { landingContract } from '../../shared/landing';
import { UserGit } from '../landing/git';
import { asRefused, land, viewOf } from '../landing/land';
import { Site } from '../landing/site';
import { undoLanding } from '../landing/undo';
import { askToResolve, updateSession } from '../landing/update';
import { Serial } from '../serial';
import type { Context } from '../sessions/context';
import { requireProjectFolder } from '../sessions/repository';
import type { Sessions } from '../sessions/sessions';

export function landingRoutes(context: Context, sessions: Sessions) {
  const api = implement(landingContract);
  const queues = new Map<string, Serial>();

  async function sitesOf(sessionId: string, signal?: AbortSignal) {
    const session = sessions.get(sessionId);
    requireProjectFolder(session.root);
    const main = new UserGit(session.root, await context.agents.environment());
    await sessions.reconcile();
    return { root: main.cwd, look: () => new Site(context, sessions, session, main, signal) };
  }

  /** A project's landings go one at a time, so that each is planned on what the last one left. */
  async function atSite<T>(
    { input, signal }: { input: { sessionId: string; dryRun: boolean }; signal?: AbortSignal },
    act: (site: Site) => Promise<T>,
  ) {
    const { root, look } = await sitesOf(input.sessionId, signal);
    const run = () => act(look()).catch(asRefused);
    if (input.dryRun) return run();
    const queue = queues.get(root) ?? new Serial();
    queues.set(root, queue);
    return queue.run(run).finally(context.changes.announce);
  }

  return {
    askToResolve: api.askToResolve.handler(async ({ input }) => askToResolve((await sitesOf(input.sessionId)).look())),
    land: api.land.handler((call) => atSite(call, (site) => land(site, call.input))),
    update: api.update.handler((call) => atSite(call, (site) => updateSession(site, call.input))),
    undo: api.undo.handler((call) => atSite(call, (site) => undoLanding(site, call.input.dryRun))),
    list: api.list.handler(({ input }) =>
      context.database.landings.select({ sessionId: sessions.get(input.sessionId).row.id }).map(viewOf),
    ),
  };
}
