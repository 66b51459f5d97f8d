import { implement } from '@orpc/server';
import { bisectContract } from '../../../shared/bisect';
import { defineFeature, perSession } from '../../sessions';
import { Bisector } from './bisector';

/** Finds the turn that broke a check. */
export const bisectFeature = defineFeature({
  create({ sessions }) {
    const api = implement(bisectContract);
    const bisectorOf = perSession((session) => new Bisector(session));
    const of = ({ sessionId }: { sessionId: string }) => bisectorOf(sessions.get(sessionId));

    return {
      routes: {
        bisect: {
          watch: api.watch.handler(({ input, signal }) => of(input).watch(signal)),
          run: api.run.handler(({ input, signal }) => of(input).run(input.check, input.detached ? undefined : signal)),
          cancel: api.cancel.handler(({ input }) => of(input).cancel()),
          send: api.send.handler(({ input }) => of(input).send()),
        },
      },
    };
  },
});
