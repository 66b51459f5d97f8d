/** Work under way that can be called off as a whole. */
export class Jobs {
  readonly #running = new Map<AbortController, Promise<unknown>>();

  get busy(): boolean {
    return this.#running.size > 0;
  }

  run<T>(job: (signal: AbortSignal) => Promise<T>): Promise<T> {
    const controller = new AbortController();
    const result = job(controller.signal).finally(() => this.#running.delete(controller));
    this.#running.set(controller, result);
    return result;
  }

  /** Resolves once they have all ended. */
  async abort(reason?: Error): Promise<void> {
    const running = [...this.#running];
    for (const [controller] of running) controller.abort(reason);
    await Promise.allSettled(running.map(([, result]) => result));
  }
}
