import { implement } from '@orpc/server';
import { reviewerContract } from '../../../shared/reviewer';
import { defineFeature } from '../../sessions';
import { reviewerOf } from './reviewer';
import { reviewsTable } from './rows';

/** A second agent that reviews a session's changes. */
export const reviewerFeature = defineFeature({
  tables: [reviewsTable],
  create({ sessions }) {
    const api = implement(reviewerContract);
    const of = ({ sessionId }: { sessionId: string }) => reviewerOf(sessions.get(sessionId));
    return {
      routes: {
        reviewer: {
          watch: api.watch.handler(({ input, signal }) => of(input).watch(signal)),
          usual: api.usual.handler(({ input }) => of(input).usualAgent()),
          start: api.start.handler(({ input }) => of(input).start(input)),
          wait: api.wait.handler(({ input, signal }) => of(input).wait(signal)),
          cancel: api.cancel.handler(({ input }) => of(input).cancel()),
        },
      },
    };
  },
});
