import { readFile, statfs, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { Refusal } from '../../base/refusal';
import { sizeOf } from './garbage';
import { LEASE_MS } from './leases';

/** A collection copies the whole store, so it waits until that has grown by this share, and by at least this much. */
const GROWTH_SHARE = 0.1;
const MIN_GROWTH_BYTES = 2 << 20;
const DELAY_MS = 1000;
/** Resting this many times as long as a collection took leaves the machine to the user. */
const REST_RATIO = 3;
const REST_AFTER_FAILURE_MS = 10 * 60_000;

/** Collects and packs a store as it grows. */
export class Collector {
  private readonly stopped = new AbortController();
  /** The store's size when it last held nothing needless, which is kept in a file across restarts. */
  private settledBytes = 0;
  private growth = 0;
  private timer?: NodeJS.Timeout;
  private wakeAt = Infinity;
  private restUntil = 0;
  private running: Promise<void> = Promise.resolve();
  private hasFailed = false;

  constructor(
    private readonly dir: string,
    private readonly collect: (signal: AbortSignal) => Promise<void>,
  ) {}

  async start(): Promise<void> {
    this.settledBytes = Number(await readFile(this.file, 'utf8').catch(() => 0)) || 0;
    this.grew((await this.size()) - this.settledBytes);
  }

  grew(bytes: number): void {
    this.growth += bytes;
    if (this.isDue(this.growth)) this.wake(DELAY_MS);
  }

  /** Takes the present size for that of a store with nothing needless in it. */
  async settle(): Promise<void> {
    this.settledBytes = await this.size();
    await writeFile(this.file, String(this.settledBytes)).catch(() => {});
  }

  /** Whether a collection is under way, or due soon. */
  get isBusy(): boolean {
    return this.wakeAt < Infinity && !this.hasFailed && !this.stopped.signal.aborted;
  }

  async stop(): Promise<void> {
    this.stopped.abort();
    clearTimeout(this.timer);
    await this.running;
  }

  private get file(): string {
    return join(this.dir, 'collected');
  }

  private size(): Promise<number> {
    return sizeOf(join(this.dir, 'objects'));
  }

  private isDue(growth: number): boolean {
    return growth >= Math.max(MIN_GROWTH_BYTES, this.settledBytes * GROWTH_SHARE);
  }

  private wake(ms: number): void {
    const at = Math.max(Date.now() + ms, this.restUntil);
    if (at >= this.wakeAt || this.stopped.signal.aborted) return;
    clearTimeout(this.timer);
    this.wakeAt = at;
    this.timer = setTimeout(() => void (this.running = this.run()), at - Date.now()).unref();
  }

  private async run(): Promise<void> {
    const began = Date.now();
    let again = true;
    this.hasFailed = false;
    try {
      again = await this.collectOnce();
      this.restUntil = Date.now() + (Date.now() - began) * REST_RATIO;
    } catch (error) {
      if (!this.stopped.signal.aborted) console.error(error);
      this.hasFailed = true;
      this.restUntil = Date.now() + REST_AFTER_FAILURE_MS;
    }
    this.wakeAt = Infinity;
    if (again) this.wake(LEASE_MS.short);
    this.grew(0);
  }

  /** Says whether to go again: the live views of the last moments were spared, and may be most of what is left. */
  private async collectOnce(): Promise<boolean> {
    const { bavail, bsize } = await statfs(this.dir);
    if (bavail * bsize < 2 * (await this.size())) throw new Refusal('The disk has no room to pack the snapshots.');
    const wasBusy = this.isDue(this.growth);
    this.growth = 0;
    await this.collect(this.stopped.signal);
    if (wasBusy) return this.isDue((await this.size()) - this.settledBytes);
    await this.settle();
    return false;
  }
}
