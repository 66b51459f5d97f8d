import type { Api } from '../../shared/contract';
import { singleFlight } from '../lib/single-flight';

type Route = { [Group in keyof Api]: `${Group}.${keyof Api[Group] & string}` }[keyof Api];

/** The calls whose twin, from a second press of any button, key or command, would do the work twice or be refused. */
const STARTING: Set<string> = new Set<Route>([
  'bisect.send',
  'checks.sendFailures',
  'goal.continue',
  'landing.askToResolve',
  'projects.remove',
  'queue.continue',
  'queue.release',
  'review.askToUndo',
  'review.insertNote',
  'review.sendComments',
  'sessions.resume',
  'setup.run',
  'tasks.start',
  'turns.end',
  'turns.start',
]);

const once = singleFlight();

/** Such a call joins an equal one that has not been answered yet. */
export const startingOnce = <T>(path: readonly string[], input: unknown, call: () => Promise<T>) =>
  STARTING.has(path.join('.')) ? once([path, input], call) : call();
