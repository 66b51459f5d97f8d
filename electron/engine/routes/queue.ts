import { implement } from '@orpc/server';
import { contract } from '../../../shared/contract';
import { turnOfPrompt, withAdditions, type Core } from '../../sessions';

export function queueRoutes({ context, sessions }: Core) {
  const api = implement(contract.queue);
  const of = ({ sessionId }: { sessionId: string }) => sessions.get(sessionId);

  return {
    add: api.add.handler(async ({ input }) => {
      const session = of(input);
      session.requireAgent();
      const promptAdditions: string[] = [];
      await context.events.emit('queueing', session, { request: input, promptAdditions });
      const queued = session.queue.addOwn(...withAdditions(input.text, promptAdditions));
      if (!input.release) return queued;
      session.queue.release(queued.id);
      return { ...queued, paused: null, heldBecause: null };
    }),
    turn: api.turn.handler(({ input, signal }) => turnOfPrompt(of(input), input.id, signal)),
    release: api.release.handler(({ input }) => of(input).queue.release(input.id)),
    continue: api.continue.handler(({ input }) => of(input).queue.unpause()),
    restore: api.restore.handler(({ input }) => of(input).queue.restore(input.id)),
    discard: api.discard.handler(({ input }) => of(input).queue.discard(input.id)),
  };
}
