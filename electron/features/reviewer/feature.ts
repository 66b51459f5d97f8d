import { implement } from '@orpc/server';
import { reviewerContract } from '../../../shared/reviewer';
import type { Sessions } from '../../sessions/sessions';
import type { Reviews } from './reviews';

export function reviewerRoutes(reviews: Reviews, sessions: Sessions) {
  const api = implement(reviewerContract);
  return {
    watch: api.watch.handler(({ input, signal }) => reviews.watch(sessions.get(input.sessionId), signal)),
    usual: api.usual.handler(({ input }) => reviews.usualAgent(sessions.get(input.sessionId))),
    start: api.start.handler(({ input }) => reviews.start(sessions.get(input.sessionId), input)),
    wait: api.wait.handler(({ input, signal }) => reviews.wait(sessions.get(input.sessionId), signal)),
    cancel: api.cancel.handler(({ input }) => reviews.cancel(sessions.get(input.sessionId))),
  };
}
