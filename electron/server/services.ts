import type { Attention } from '../attention/attention';
import type { LandingQueue } from '../landing/queue';
import type { Memories } from '../memory/memories';
import type { Overlaps } from '../overlaps/overlaps';
import type { Context } from '../sessions/context';
import type { Projects } from '../sessions/projects';
import type { Retention } from '../sessions/retention';
import type { Sessions } from '../sessions/sessions';
import type { Tasks } from '../tasks/tasks';
import type { Goals } from '../verify/goal/goals';
import type { Reviews } from '../verify/reviewer/reviews';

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
