/** An event emitter whose sender can wait for its listeners. */
export class Emitter<Events extends Record<string, unknown[]>> {
  readonly #listeners: { [Name in keyof Events]?: ((...args: Events[Name]) => unknown)[] } = {};

  on<Name extends keyof Events>(name: Name, listener: (...args: Events[Name]) => unknown): void {
    (this.#listeners[name] ??= []).push(listener);
  }

  /** Calls every listener at once, even if one throws, and settles when they all have. */
  async emit<Name extends keyof Events>(name: Name, ...args: Events[Name]): Promise<void> {
    const results = await Promise.allSettled((this.#listeners[name] ?? []).map(async (listener) => listener(...args)));
    for (const result of results) if (result.status === 'rejected') throw result.reason;
  }
}
