import type { Attention } from '../features/attention/attention';
import type { LandingQueue } from '../features/landing/queue';
import type { Memories } from '../features/memory/memories';
import type { Overlaps } from '../features/overlaps/overlaps';
import type { Context } from '../sessions/context';
import type { Projects } from '../projects/projects';
import type { Retention } from '../features/retention/retention';
import type { Sessions } from '../sessions/sessions';
import type { Tasks } from '../features/tasks/tasks';
import type { Goals } from '../features/goals/goals';
import type { Reviews } from '../features/reviewer/reviews';

/** The parts of the engine that the routes act on. */
export interface Services {
  context: Context;
  projects: Projects;
  sessions: Sessions;
  retention: Retention;
  goals: Goals;
  attention: Attention;
  reviews: Reviews;
  memories: Memories;
  overlaps: Overlaps;
  landings: LandingQueue;
  tasks: Tasks;
  stop(): void;
}
