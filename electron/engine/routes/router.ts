import { implement, os } from '@orpc/server';
import { contract } from '../../../shared/contract';
import type { Environments } from '../../environment';
import type { Features } from '../../features/all';
import { explainErrors } from '../../server';
import type { CallContext, Core } from '../../sessions';
import { engineRoutes } from './engine';
import { projectRoutes } from './projects';
import { queueRoutes } from './queue';
import { sessionRoutes } from './sessions';
import { settingsRoutes } from './settings';
import { snapshotRoutes } from './snapshots';
import { terminalRoutes } from './terminal';
import { turnRoutes } from './turns';

/** Notes which session a command's calls are about. */
const noteVisits = (environments: Environments) =>
  os.$context<CallContext>().middleware(({ context: { connection }, next }, input) => {
    const { sessionId } = Object(input);
    if (connection.caller && typeof sessionId === 'string') environments.visit(connection.caller, sessionId);
    return next();
  });

export function createRouter(core: Core, features: Features, stop: () => void) {
  const { context, sessions } = core;
  const api = implement(contract).$context<CallContext>().use(explainErrors).use(noteVisits(context.environments));
  const ofSessions = sessionRoutes(core);
  return api.router({
    ...features.routes,
    ...settingsRoutes(core),
    engine: engineRoutes(core, features, stop),
    projects: projectRoutes(core),
    sessions: { ...ofSessions.sessions, ...features.routes.sessions },
    setup: ofSessions.setup,
    terminal: terminalRoutes(sessions),
    queue: queueRoutes(core),
    turns: turnRoutes(sessions),
    snapshots: { ...snapshotRoutes(sessions), ...features.routes.snapshots },
  });
}
