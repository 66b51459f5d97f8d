import { attention } from '../features/attention';
import { bisect } from '../features/bisect';
import { checks } from '../features/checks';
import { files } from '../features/files';
import { forge } from '../features/forge';
import { forks } from '../features/forks';
import { goals } from '../features/goals';
import { landing } from '../features/landing';
import { launch } from '../features/launch';
import { memory } from '../features/memory';
import { overlaps } from '../features/overlaps';
import { panes } from '../features/panes';
import { projects } from '../features/projects';
import { queue } from '../features/queue';
import { restore } from '../features/restore';
import { retention } from '../features/retention';
import { review } from '../features/review';
import { reviewer } from '../features/reviewer';
import { run } from '../features/run';
import { sessions } from '../features/sessions';
import { settings } from '../features/settings';
import { setup } from '../features/setup';
import { tasks } from '../features/tasks';
import { terminal } from '../features/terminal';
import { turns } from '../features/turns';
import { verify } from '../features/verify';
import type { Feature } from '../state/feature';
import { keyboard } from './keyboard';
import { switching } from './switching';

/** In the order of their commands, tabs and notices. */
export const FEATURES: Feature[] = [
  sessions,
  setup,
  review,
  turns,
  restore,
  queue,
  verify,
  reviewer,
  checks,
  files,
  bisect,
  goals,
  landing,
  forge,
  panes,
  terminal,
  switching,
  launch,
  tasks,
  forks,
  overlaps,
  memory,
  projects,
  retention,
  keyboard,
  settings,
  run,
  attention,
];
