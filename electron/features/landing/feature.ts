import { implement } from '@orpc/server';
import type { Caller } from '../../../shared/environment';
import { landingContract } from '../../../shared/landing';
import { UserGit } from '../../git';
import { requireProjectFolder } from '../../projects';
import { defineFeature, type CallContext } from '../../sessions';
import { LandingContext } from './context';
import { settleLandings } from './interrupted';
import { asRefused, land, viewOf } from './land';
import { LandingQueue } from './queue';
import { landingsOf, landingsTable } from './rows';
import { undoLanding } from './undo';
import { askToResolve, updateSession } from './update';

interface Call {
  input: { sessionId: string; dryRun: boolean };
  signal?: AbortSignal;
  context: CallContext;
}

/** Carries a session's work to a branch or a pull request, and the base's new commits into a session. */
export const landingFeature = defineFeature({
  tables: [landingsTable],
  create({ context, sessions }) {
    const api = implement(landingContract).$context<CallContext>();
    const queue = new LandingQueue();

    async function prepare(sessionId: string, caller: Caller | null = null) {
      const session = sessions.get(sessionId);
      requireProjectFolder(session.root);
      const main = UserGit.in(session.root, await context.environments.ofSession(session.row, caller));
      await sessions.reconcileAll();
      return { session, read: (signal?: AbortSignal) => new LandingContext(sessions, session, main, signal) };
    }

    async function queued<T>({ input, signal, context: call }: Call, act: (landing: LandingContext) => Promise<T>) {
      const { session, read } = await prepare(input.sessionId, call.connection.caller);
      if (input.dryRun) return act(read(signal)).catch(asRefused);
      return queue
        .run(session.root, signal, (cancelled) => act(read(cancelled)))
        .catch(asRefused)
        .finally(session.announce);
    }

    return {
      routes: {
        landing: {
          askToResolve: api.askToResolve.handler(async ({ input }) =>
            askToResolve((await prepare(input.sessionId)).read()),
          ),
          land: api.land.handler((call) => queued(call, (landing) => land(landing, call.input))),
          update: api.update.handler((call) => queued(call, (landing) => updateSession(landing, call.input))),
          undo: api.undo.handler((call) => queued(call, (landing) => undoLanding(landing, call.input.dryRun))),
          list: api.list.handler(({ input }) => landingsOf(sessions.get(input.sessionId)).map(viewOf)),
        },
      },
      async recover(diedBy: number) {
        context.stores.unsettled.push(...(await settleLandings(context, diedBy)));
      },
      stop: () => queue.stop(),
    };
  },
});
