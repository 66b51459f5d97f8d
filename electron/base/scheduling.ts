import { setImmediate } from 'node:timers/promises';
import { Serial } from './serial';

const SLICE_MS = 10;
let sliceEnds = 0;

/** Synchronous file calls are several times faster than the thread pool, so long loops use them and share the thread. */
export const sliceIsOver = () => performance.now() > sliceEnds;

export async function nextSlice(): Promise<void> {
  await setImmediate();
  sliceEnds = performance.now() + SLICE_MS;
}

/** An exclusive job waits for a moment with no shared one, and holds none back until then. So shared jobs may nest. */
export class SharedLock {
  private sharers = 0;
  private whenFree?: () => void;
  private held?: Promise<unknown>;
  private readonly exclusives = new Serial();

  async shared<T>(job: () => Promise<T>): Promise<T> {
    while (this.held) await this.held;
    this.sharers++;
    try {
      return await job();
    } finally {
      if (--this.sharers === 0) this.whenFree?.();
    }
  }

  exclusive<T>(job: () => Promise<T>): Promise<T> {
    return this.exclusives.run(
      () =>
        new Promise<T>((resolve, reject) => {
          this.whenFree = () => {
            this.whenFree = undefined;
            this.held = job()
              .finally(() => (this.held = undefined))
              .then(resolve, reject);
          };
          if (this.sharers === 0) this.whenFree();
        }),
    );
  }
}
