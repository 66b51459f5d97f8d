/** Runs tasks one at a time, in the order given. A task that fails does not stop the next. */
export class Serial {
  #tail: Promise<unknown> = Promise.resolve();
  #waiting = 0;

  get busy(): boolean {
    return this.#waiting > 0;
  }

  run<T>(task: () => T | Promise<T>): Promise<T> {
    this.#waiting++;
    const result = this.#tail.then(task).finally(() => this.#waiting--);
    this.#tail = result.catch(() => {});
    return result;
  }

  async drained(): Promise<void> {
    while (this.busy) await this.#tail;
  }
}
