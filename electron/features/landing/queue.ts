import { Jobs } from '../../base/jobs';
import { Refusal } from '../../base/refusal';
import { Serial } from '../../base/serial';

/** A project's landings, undos and updates go one at a time, so that each is planned on what the last one left. */
export class LandingQueue {
  readonly #byRoot = new Map<string, Serial>();
  readonly #jobs = new Jobs();
  #stopped: Refusal | null = null;

  /** `act` gets a signal that aborts when its caller leaves or the engine stops. */
  run<T>(root: string, callerLeft: AbortSignal | undefined, act: (signal: AbortSignal) => Promise<T>): Promise<T> {
    const queue = this.#byRoot.get(root) ?? new Serial();
    this.#byRoot.set(root, queue);
    return this.#jobs.run((stopping) =>
      queue.run(() => {
        if (this.#stopped) throw this.#stopped;
        return act(callerLeft ? AbortSignal.any([stopping, callerLeft]) : stopping);
      }),
    );
  }

  /** Cancels those that have not yet written to a checkout, and waits for those that have. */
  async stop(): Promise<void> {
    this.#stopped = new Refusal('Turnwise is stopping, so this was cancelled.');
    await this.#jobs.abort(this.#stopped);
  }
}
