import { EventPublisher } from '@orpc/client';

/** Says that something changed. Listeners read its new state themselves. */
export class Changes<What = void> {
  readonly #publisher = new EventPublisher<{ change: What }>({ maxBufferedEvents: 1 });

  readonly announce = (what: What): void => this.#publisher.publish('change', what);

  listen(listener: (what: What) => void): () => void {
    return this.#publisher.subscribe('change', listener);
  }

  /** Yields at once, and again after each burst of changes. */
  async *watch(signal?: AbortSignal): AsyncGenerator<null> {
    const later = this.#publisher.subscribe('change', { signal });
    try {
      yield null;
      for await (const _ of later) yield null;
    } finally {
      await later.return(null);
    }
  }

  async until(condition: () => boolean, signal?: AbortSignal): Promise<void> {
    for await (const _ of this.watch(signal)) if (condition()) return;
  }
}
