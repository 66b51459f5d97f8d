import { implement } from '@orpc/server';
import { contract } from '../../../shared/contract';
import { isLive, isOpen } from '../../../shared/workspace';
import { contains } from '../../base/paths';
import type { SessionRow } from '../../db';
import {
  closeSession,
  createSession,
  resumeSession,
  resumeSuspended,
  retrySetup,
  untilSettled,
  type CallContext,
  type Core,
  type Session,
} from '../../sessions';
import { describeListed } from './workspace';

export function sessionRoutes(core: Core) {
  const { context, projects, sessions, describe } = core;
  const api = implement(contract).$context<CallContext>();
  const of = ({ sessionId }: { sessionId: string }) => sessions.get(sessionId);
  const lendEnvironment = (session: Session, { connection }: CallContext) => {
    if (!isLive(session)) context.environments.resumed(session.row, connection.caller);
  };

  return {
    sessions: {
      list: api.sessions.list.handler(async ({ input }) => {
        await (input?.onlyOpen ? sessions.reconcile() : sessions.reconcileAll());
        return describeListed(core, input?.onlyOpen ? sessions.active().filter(isOpen) : sessions.where());
      }),
      find: api.sessions.find.handler(async ({ input }) => (await findSessions(core, input)).map(describe)),
      create: api.sessions.create.handler(async ({ input, context: { connection } }) =>
        describe(await createSession(core, input, connection.caller)),
      ),
      rename: api.sessions.rename.handler(({ input }) => of(input).update({ name: input.name, named: true })),
      pin: api.sessions.pin.handler(async ({ input }) => {
        const session = of(input);
        await session.locked((session) => session.store().then(() => session.update({ pinned: input.pinned })));
      }),
      close: api.sessions.close.handler(({ input }) => closeSession(sessions, of(input), input)),
      resume: api.sessions.resume.handler(async ({ input, context: call }) => {
        projects.requireListed(of(input).row.projectId);
        lendEnvironment(of(input), call);
        await resumeSession(sessions, of(input));
        return describe(of(input));
      }),
      resumeSuspended: api.sessions.resumeSuspended.handler(({ input }) => resumeSuspended(sessions, input.first)),
      wait: api.sessions.wait.handler(async ({ input, signal }) => {
        await untilSettled(of(input), signal);
        return describe(of(input));
      }),
    },

    setup: {
      run: api.setup.run.handler(async ({ input, context: call }) => {
        lendEnvironment(of(input), call);
        await retrySetup(sessions, of(input));
        return describe(of(input));
      }),
      cancel: api.setup.cancel.handler(({ input }) => of(input).setup.cancel()),
      dismiss: api.setup.dismiss.handler(({ input }) => of(input).update({ setup: null })),
      dismissWarnings: api.setup.dismissWarnings.handler(({ input }) => of(input).update({ warnings: [] })),
      output: api.setup.output.handler(({ input }) => of(input).setup.output()),
    },
  };
}

/** The search looks at closed sessions last, since every command asks and there can be thousands. */
async function findSessions({ projects, sessions }: Core, { key, folder }: { key?: string; folder?: string }) {
  const matches = ({ projectId, name, cwd }: SessionRow) =>
    projects.isListed(projectId) && (name === key || (!!folder && contains(cwd, folder)));
  const byId = key ? sessions.find(key) : undefined;
  await sessions.reconcile(byId && [byId]);
  if (byId && projects.isListed(byId.row.projectId)) return [byId];
  const open = sessions.active().filter((session) => isOpen(session) && matches(session.row));
  if (open.length > 0) return open;
  await sessions.reconcileAll();
  return sessions.where({}, matches);
}
