import { implement } from '@orpc/server';
import { contract } from '../../../shared/contract';
import { bisectRoutes } from '../../features/bisect/feature';
import { checksRoutes } from '../../features/checks/feature';
import { noteVisits, type CallContext } from '../../server/connection';
import { engineRoutes } from './engine';
import { explainErrors } from '../../server/errors';
import { filesRoutes } from '../../features/files/feature';
import { goalRoutes } from '../../features/goals/feature';
import { landingRoutes } from '../../features/landing/feature';
import { memoryRoutes } from '../../features/memory/feature';
import { overlapRoutes } from '../../features/overlaps/feature';
import { projectRoutes } from './projects';
import { queueRoutes } from './queue';
import { reviewRoutes } from '../../features/review/feature';
import { reviewerRoutes } from '../../features/reviewer/feature';
import type { Services } from '../services';
import { sessionRoutes } from './sessions';
import { settingsRoutes } from './settings';
import { snapshotRoutes } from './snapshots';
import { taskRoutes } from '../../features/tasks/feature';
import { terminalRoutes } from './terminal';
import { turnRoutes } from './turns';

export function createRouter(services: Services) {
  const { context, projects, sessions } = services;
  const api = implement(contract).$context<CallContext>().use(explainErrors).use(noteVisits(context.environments));
  return api.router({
    engine: engineRoutes(services),
    ...settingsRoutes(services),
    projects: projectRoutes(services),
    ...sessionRoutes(services),
    terminal: terminalRoutes(sessions),
    queue: queueRoutes(services),
    turns: turnRoutes(sessions),
    snapshots: snapshotRoutes(services),
    review: reviewRoutes(context, sessions),
    files: filesRoutes(context, sessions),
    bisect: bisectRoutes(context, sessions),
    reviewer: reviewerRoutes(services.reviews, sessions),
    landing: landingRoutes(services),
    checks: checksRoutes(context, projects, sessions),
    goal: goalRoutes(services),
    memory: memoryRoutes(services),
    tasks: taskRoutes(services.tasks, sessions),
    overlaps: overlapRoutes(services.overlaps),
  });
}
