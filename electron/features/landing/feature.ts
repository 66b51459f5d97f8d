import { implement } from '@orpc/server';
import { landingContract } from '../../../shared/landing';
import { defineFeature, type CallContext, type Session } from '../../sessions';
import { openLanding, type LandingContext } from './work/context';
import { finishSession } from './finish';
import { settleLandings } from './interrupted';
import { asRefused, land, openPushed, viewOf } from './land';
import { hasBranchMoved, judgeLastLanding, lastLandingOf } from './target/last-landing';
import { LandingQueue } from './queue';
import { keptLandingsTable, landedPicksTable, landingsOf, landingsTable } from './work/rows';
import { lookAtCheckout, recordIgnored } from './secrets/record';
import { ignoredContentsTable } from './secrets/rows';
import { undoLanding } from './undo';
import { askToResolve, updateSession } from './update';
import { writeMessages } from './write-messages';

const JUDGE_EVERY_MS = 3000;

interface Call {
  input: { sessionId: string; dryRun: boolean };
  signal?: AbortSignal;
  context: CallContext;
}

/** Carries a session's work to a branch or a pull request, and the base's new commits into a session. */
export const landingFeature = defineFeature({
  tables: [landingsTable, keptLandingsTable, landedPicksTable, ignoredContentsTable],
  create(core) {
    const { context, sessions } = core;
    const api = implement(landingContract).$context<CallContext>();
    const queue = new LandingQueue();
    context.events.on('snapshot', (session, snapshot) => recordIgnored(session, snapshot).catch(console.error));
    context.events.on('turnOpened', lookAtCheckout);

    async function queued<T>({ input, signal, context: call }: Call, act: (landing: LandingContext) => Promise<T>) {
      const { session, read } = await openLanding(core, input.sessionId, call.connection.caller);
      if (input.dryRun) return act(read(signal)).catch(asRefused);
      return queue
        .run(session.root, signal, (cancelled) => act(read(cancelled)))
        .catch(asRefused)
        .finally(session.announce);
    }

    async function judgeLandings(candidates: Session[], signal?: AbortSignal) {
      for (const session of candidates) {
        if (sessions.stopping || signal?.aborted) return;
        // In the queue, because a landing is noted before its branch moves.
        if (hasBranchMoved(session))
          await queue.run(session.root, undefined, () => judgeLastLanding(session)).catch(console.error);
      }
    }

    return {
      routes: {
        landing: {
          askToResolve: api.askToResolve.handler(async ({ input }) =>
            askToResolve((await openLanding(core, input.sessionId)).read()),
          ),
          land: api.land.handler((call) => queued(call, (landing) => land(landing, call.input))),
          write: api.write.handler(async ({ input, signal, context: call }) =>
            writeMessages((await openLanding(core, input.sessionId, call.connection.caller)).read(signal), input),
          ),
          openRequest: api.openRequest.handler(async ({ input, signal, context: call }) => {
            const { session, read } = await openLanding(core, input.sessionId, call.connection.caller);
            return queue.run(session.root, signal, (cancelled) => openPushed(read(cancelled), input));
          }),
          finish: api.finish.handler(async ({ input, context: call }) => {
            const { session, read } = await openLanding(core, input.sessionId, call.connection.caller);
            return queue.run(session.root, undefined, (stopped) => finishSession(() => read(stopped), input.force));
          }),
          update: api.update.handler((call) => queued(call, (landing) => updateSession(landing, call.input))),
          undo: api.undo.handler((call) => queued(call, (landing) => undoLanding(landing, call.input.dryRun))),
          judgeClosed: api.judgeClosed.handler(({ signal }) =>
            judgeLandings(sessions.where({}, ({ closedAt }) => closedAt !== null).toReversed(), signal),
          ),
          list: api.list.handler(({ input }) => landingsOf(sessions.get(input.sessionId)).map(viewOf)),
        },
      },
      describeSession: (session: Session) => ({ landed: lastLandingOf(session) }),
      periodic: [{ everyMs: JUDGE_EVERY_MS, run: () => judgeLandings(sessions.active()) }],
      async recover(diedBy: number) {
        context.stores.unsettled.push(...(await settleLandings(context, diedBy)));
      },
      stop: () => queue.stop(),
    };
  },
});
