import { EventPublisher } from '@orpc/client';

/** Says that something in the workspace changed, without saying what. Listeners read what they need. */
export class Changes {
  readonly #publisher = new EventPublisher<{ change: null }>({ maxBufferedEvents: 1 });

  readonly announce = (): void => this.#publisher.publish('change', null);

  listen(listener: () => void): () => void {
    return this.#publisher.subscribe('change', listener);
  }

  /** Yields at once, and again after each burst of changes. */
  async *watch(signal?: AbortSignal): AsyncGenerator<null> {
    const later = this.#publisher.subscribe('change', { signal });
    try {
      yield null;
      yield* later;
    } finally {
      await later.return(null);
    }
  }

  async until(condition: () => boolean, signal?: AbortSignal): Promise<void> {
    for await (const _ of this.watch(signal)) if (condition()) return;
  }
}
