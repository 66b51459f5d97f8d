import { Changes } from './changes';

/** The tabs and windows that are connected. A page is one load of one. */
export class OpenPages {
  readonly changes = new Changes();
  /** A page that has connected again may be here twice for a moment. */
  readonly #visits = new Set<{ page: string }>();

  has(page: string): boolean {
    return [...this.#visits].some((visit) => visit.page === page);
  }

  /** Counts `page` as open while it lasts. Yields at once, and after each burst of `changes`. */
  async *visit(page: string, signal?: AbortSignal): AsyncGenerator<null> {
    const visit = { page };
    const leave = () => this.#visits.delete(visit) && this.changes.announce();
    this.#visits.add(visit);
    signal?.addEventListener('abort', leave);
    this.changes.announce();
    try {
      yield* this.changes.watch(signal);
    } finally {
      leave();
    }
  }
}
