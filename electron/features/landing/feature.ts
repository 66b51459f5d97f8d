import { implement } from '@orpc/server';
import type { Caller } from '../../../shared/environment';
import { landingContract } from '../../../shared/landing';
import { UserGit } from '../../git/user-git';
import { asRefused, land, viewOf } from './land';
import { LandingContext } from './context';
import { undoLanding } from './undo';
import { askToResolve, updateSession } from './update';
import { requireProjectFolder } from '../../projects/repository';
import type { CallContext } from '../../server/connection';
import type { Services } from '../../engine/services';

export function landingRoutes({ context, sessions, landings }: Services) {
  const api = implement(landingContract).$context<CallContext>();

  async function sitesOf(sessionId: string, caller: Caller | null = null) {
    const session = sessions.get(sessionId);
    requireProjectFolder(session.root);
    const main = UserGit.in(session.root, await context.environments.ofSession(session.row, caller));
    await sessions.reconcile();
    return {
      root: main.cwd,
      look: (signal?: AbortSignal) => new LandingContext(context, sessions, session, main, signal),
    };
  }

  async function atSite<T>(
    {
      input,
      signal,
      context: call,
    }: { input: { sessionId: string; dryRun: boolean }; signal?: AbortSignal; context: CallContext },
    act: (context: LandingContext) => Promise<T>,
  ) {
    const { root, look } = await sitesOf(input.sessionId, call.connection.caller);
    if (input.dryRun) return act(look(signal)).catch(asRefused);
    return landings
      .run(root, signal, (cancelled) => act(look(cancelled)))
      .catch(asRefused)
      .finally(context.changes.announce);
  }

  return {
    askToResolve: api.askToResolve.handler(async ({ input }) => askToResolve((await sitesOf(input.sessionId)).look())),
    land: api.land.handler((call) => atSite(call, (context) => land(context, call.input))),
    update: api.update.handler((call) => atSite(call, (context) => updateSession(context, call.input))),
    undo: api.undo.handler((call) => atSite(call, (context) => undoLanding(context, call.input.dryRun))),
    list: api.list.handler(({ input }) =>
      context.database.landings.select({ sessionId: sessions.get(input.sessionId).row.id }).map(viewOf),
    ),
  };
}
