import { implement } from '@orpc/server';
import { contract } from '../../../shared/contract';
import { isLive } from '../../../shared/workspace';
import { closeSession } from '../../sessions/lifecycle/close';
import { resumeSession, resumeSuspended, retrySetup } from '../../sessions/lifecycle/resume';
import type { Session } from '../../sessions/session';
import { untilSettled } from '../../sessions/waiting';
import type { CallContext } from '../../server/connection';
import type { Services } from '../services';

/** A removed project's sessions are kept, but no client sees them. */
export const listedSessions = ({ projects, sessions }: Services) =>
  sessions.list().flatMap((session) => (projects.isListed(session.row.projectId) ? session.view() : []));

export function sessionRoutes(services: Services) {
  const { context, projects, sessions } = services;
  const api = implement(contract).$context<CallContext>();
  const of = ({ sessionId }: { sessionId: string }) => sessions.get(sessionId);
  const lendEnvironment = (session: Session, { connection }: CallContext) => {
    if (!isLive(session)) context.environments.resumed(session.row, connection.caller);
  };

  return {
    sessions: {
      list: api.sessions.list.handler(() => sessions.reconcile().then(() => listedSessions(services))),
      create: api.sessions.create.handler(async ({ input, context: { connection } }) =>
        (await sessions.create(input, connection.caller)).view(),
      ),
      rename: api.sessions.rename.handler(({ input }) => of(input).update({ name: input.name, named: true })),
      pin: api.sessions.pin.handler(async ({ input }) => {
        const session = of(input);
        await session.operations.run(() => session.store().then(() => session.update({ pinned: input.pinned })));
      }),
      close: api.sessions.close.handler(({ input }) => closeSession(sessions, of(input), input)),
      resume: api.sessions.resume.handler(async ({ input, context: call }) => {
        projects.requireListed(of(input).row.projectId);
        lendEnvironment(of(input), call);
        await resumeSession(context, sessions, of(input));
        return of(input).view();
      }),
      resumeSuspended: api.sessions.resumeSuspended.handler(({ input }) =>
        resumeSuspended(context, sessions, input.first),
      ),
      look: api.sessions.look.handler(({ input, signal }) => services.attention.look(input.sessionIds, signal)),
      wait: api.sessions.wait.handler(async ({ input, signal }) => {
        await untilSettled(context.changes, of(input), signal);
        return of(input).view();
      }),
    },

    setup: {
      run: api.setup.run.handler(async ({ input, context: call }) => {
        lendEnvironment(of(input), call);
        await retrySetup(context, sessions, of(input));
        return of(input).view();
      }),
      cancel: api.setup.cancel.handler(({ input }) => of(input).setup.cancel()),
      dismiss: api.setup.dismiss.handler(({ input }) => of(input).update({ setup: null })),
      output: api.setup.output.handler(({ input }) => of(input).setup.output()),
    },
  };
}
