/** Remembers the newest answers to questions whose answers never change. A failure is not remembered. */
export class Memo<T> {
  readonly #entries = new Map<string, { promise: Promise<T>; value?: T }>();

  constructor(private readonly most: number) {}

  known(key: string): T | undefined {
    return this.#entries.get(key)?.value;
  }

  get(key: string, ask: () => Promise<T>): Promise<T> {
    const entry = this.#entries.get(key) ?? { promise: ask() };
    this.#entries.delete(key);
    this.#entries.set(key, entry);
    if (this.#entries.size > this.most) this.#entries.delete(this.#entries.keys().next().value!);
    entry.promise.then(
      (value) => (entry.value = value),
      () => this.#entries.delete(key),
    );
    return entry.promise;
  }
}
