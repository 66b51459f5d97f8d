import { TOO_LATE, within } from '../base/deadline';
import { log } from '../base/log';
import { cancelAllProcesses } from '../process';

/** How long a hook, a filter or git may hold up a stop, and how long each rollback after it may. */
const PATIENCE_MS = [10_000, 5000, 5000];

/**
 * Takes every step, whatever became of the one before, and ends the programs that one waits on for too long.
 * Resolves to false if even that did not finish them.
 */
export async function shutDown(steps: (() => unknown)[], patience = PATIENCE_MS): Promise<boolean> {
  // Last, since no step waits for what a request has left running.
  const finished = [...steps, cancelAllProcesses].reduce<Promise<unknown>>(
    (last, step) => last.then(step).catch(console.error),
    Promise.resolve(),
  );
  for (const ms of patience) {
    if ((await within(ms, finished)) !== TOO_LATE) return true;
    log`ending the programs that hold up the stop`;
    void cancelAllProcesses();
  }
  return false;
}
