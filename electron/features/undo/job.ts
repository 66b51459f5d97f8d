import { Refusal } from '../../base/refusal';
import type { Session } from '../../sessions';

/** Runs work that ends when its caller leaves or the session stops. It must not wait for the session's lock. */
export function asJob<T>(
  session: Session,
  callerLeft: AbortSignal | undefined,
  ifCancelled: string,
  work: (signal: AbortSignal) => Promise<T>,
): Promise<T> {
  session.requireOpen();
  return session.jobs.run(async (stopping) => {
    const signal = AbortSignal.any([stopping, ...(callerLeft ? [callerLeft] : [])]);
    try {
      signal.throwIfAborted();
      return await work(signal);
    } catch (error) {
      throw signal.aborted ? new Refusal(`${ifCancelled} Nothing was changed.`) : error;
    }
  });
}
