const RETRY_MS = 100;
const MIN_REST_MS = 500;
const REST_AFTER_FAILURE_MS = 30_000;
/** Resting this many times as long as a refresh took keeps a busy folder from taking a whole core. */
const REST_RATIO = 5;

/** Refreshes soon after a request, at a pace that the machine does not notice. */
export class Refresher {
  #requested = false;
  #stopped = false;
  #timer: NodeJS.Timeout | undefined;
  #running: Promise<void> = Promise.resolve();

  constructor(
    private readonly allowed: () => boolean,
    /** Resolves to whether it worked. */
    private readonly refresh: () => Promise<boolean>,
    private readonly restRatio = REST_RATIO,
  ) {}

  request(): void {
    this.#requested = true;
    if (!this.#timer) this.#wake(0);
  }

  async stop(): Promise<void> {
    this.#stopped = true;
    clearTimeout(this.#timer);
    await this.#running;
  }

  #wake(ms: number) {
    if (this.#stopped) return;
    this.#timer = setTimeout(() => {
      this.#running = this.#run();
    }, ms);
  }

  async #run() {
    if (!this.#requested) {
      this.#timer = undefined;
      return;
    }
    if (!this.allowed()) return this.#wake(RETRY_MS);
    this.#requested = false;
    const start = performance.now();
    const worked = await this.refresh();
    this.#wake(worked ? Math.max(MIN_REST_MS, (performance.now() - start) * this.restRatio) : REST_AFTER_FAILURE_MS);
  }
}
