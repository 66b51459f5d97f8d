import { implement } from '@orpc/server';
import { contract } from '../../../shared/contract';
import type { Services } from '../../engine/services';

export function goalRoutes({ goals, sessions }: Services) {
  const api = implement(contract.goal);
  const of = ({ sessionId }: { sessionId: string }) => sessions.get(sessionId);
  return {
    set: api.set.handler(({ input }) => goals.set(of(input), input.condition, input.maxTurns)),
    continue: api.continue.handler(({ input }) => goals.continue(of(input))),
    clear: api.clear.handler(({ input }) => goals.clear(of(input))),
  };
}
