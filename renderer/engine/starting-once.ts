import { singleFlight } from '../lib/single-flight';

/** The calls whose twin, from a second press of any button, key or command, would do the work twice or be refused. */
const STARTING = new Set([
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
