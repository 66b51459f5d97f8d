import { implement } from '@orpc/server';
import { contract } from '../../../shared/contract';
import { Refusal } from '../../base/refusal';
import { turnOfPrompt, type Core } from '../../sessions';

export function queueRoutes({ context, sessions }: Core) {
  const api = implement(contract.queue);
  const of = ({ sessionId }: { sessionId: string }) => sessions.get(sessionId);

  return {
    add: api.add.handler(({ input }) => {
      const session = of(input);
      session.requireAgent();
      const { projectId } = session.row;
      if (input.verify && !session.takesPrompts)
        throw new Refusal('A shell session has no agent to ask for the checks.');
      const queued = input.verify
        ? session.queue.addOwn(context.configs.withSelfCheck(projectId, input.text), input.text)
        : session.queue.addOwn(input.text);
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
