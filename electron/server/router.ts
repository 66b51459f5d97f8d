import { implement } from '@orpc/server';
import { contract } from '../../shared/contract';
import { bisectRoutes } from './bisect-routes';
import { checksRoutes } from './checks-routes';
import { noteVisits, type CallContext } from './connection';
import { engineRoutes } from './engine-routes';
import { explainErrors } from './errors';
import { filesRoutes } from './files-routes';
import { goalRoutes } from './goal-routes';
import { landingRoutes } from './landing-routes';
import { memoryRoutes } from './memory-routes';
import { overlapRoutes } from './overlap-routes';
import { projectRoutes } from './project-routes';
import { queueRoutes } from './queue-routes';
import { reviewRoutes } from './review-routes';
import { reviewerRoutes } from './reviewer-routes';
import type { Services } from './services';
import { sessionRoutes } from './session-routes';
import { settingsRoutes } from './settings-routes';
import { snapshotRoutes } from './snapshot-routes';
import { taskRoutes } from './task-routes';
import { terminalRoutes } from './terminal-routes';
import { turnRoutes } from './turn-routes';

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
