import { implement } from '@orpc/server';
import { bisectContract } from '../../../shared/bisect';
import type { Context } from '../../sessions/context';
import type { Session } from '../../sessions/session';
import type { Sessions } from '../../sessions/sessions';
import { Bisector } from './bisector';

export function bisectRoutes(context: Context, sessions: Sessions) {
  const api = implement(bisectContract);
  const bisectors = new WeakMap<Session, Bisector>();
  const of = ({ sessionId }: { sessionId: string }) => {
    const session = sessions.get(sessionId);
    if (!bisectors.has(session)) bisectors.set(session, new Bisector(context, session));
    return bisectors.get(session)!;
  };

  return {
    watch: api.watch.handler(({ input, signal }) => of(input).watch(signal)),
    run: api.run.handler(({ input, signal }) => of(input).run(input.check, signal)),
    cancel: api.cancel.handler(({ input }) => of(input).cancel()),
    send: api.send.handler(({ input }) => of(input).send()),
  };
}
