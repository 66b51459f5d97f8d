const INTERVAL_MS = 60_000;
const LONGEST_WAIT_MS = 30 * 60_000;

/** When each repository is next to be asked. The wait doubles with each failure in a row. */
export class PollSchedule {
  readonly #entries = new Map<string, { dueAt: number; failures: number; limitedUntil: number }>();

  isDue(name: string, now: number): boolean {
    return now >= (this.#entries.get(name)?.dueAt ?? 0);
  }

  /** The forge has said to wait, which holds for the user's own questions too. */
  isLimited(name: string, now: number): boolean {
    return now < (this.#entries.get(name)?.limitedUntil ?? 0);
  }

  succeeded(name: string, now: number): void {
    this.#entries.set(name, { dueAt: now + INTERVAL_MS, failures: 0, limitedUntil: 0 });
  }

  failed(name: string, now: number, limitedUntil = 0): void {
    const failures = (this.#entries.get(name)?.failures ?? 0) + 1;
    const dueAt = Math.max(limitedUntil, now + Math.min(INTERVAL_MS * 2 ** failures, LONGEST_WAIT_MS));
    this.#entries.set(name, { dueAt, failures, limitedUntil });
  }
}
