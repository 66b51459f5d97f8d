import { execFileSync } from 'node:child_process';
import { once } from 'node:events';
import { watch } from 'node:fs';
import type { Turnwise } from '../support/turnwise';

export function seededRandom(seed: number): () => number {
  let state = seed >>> 0;
  return () => (state = (Math.imul(state, 1_664_525) + 1_013_904_223) >>> 0) / 2 ** 32;
}

export interface Operation {
  run(): Promise<unknown>;
  /** Where it does its most delicate writing, which is too brief for chance alone to hit often. */
  writesIn: string;
}

function descendantsOf(root: number): number[] {
  const lines = execFileSync('ps', ['-Ao', 'pid=,ppid='], { encoding: 'utf8' }).trim().split('\n');
  const pairs = lines.map((line) => line.trim().split(/\s+/).map(Number));
  const tree = new Set([root]);
  for (const member of tree) for (const [pid, parent] of pairs) if (parent === member) tree.add(pid!);
  return [...tree].slice(1);
}

function signal(pid: number, name: NodeJS.Signals) {
  try {
    process.kill(pid, name);
  } catch {
    // It has just ended by itself.
  }
}

/** Starts engines, and kills each in the middle of an operation. */
export class Killer {
  /** In milliseconds, by kind. The first operation of a kind runs to its end, to be measured. */
  readonly #lengths = new Map<string, number>();
  #engine!: Awaited<ReturnType<Turnwise['serve']>>;
  #client!: Awaited<ReturnType<Turnwise['connect']>>;

  constructor(
    private readonly turnwise: Turnwise,
    private readonly random: () => number,
  ) {}

  get api() {
    return this.#client.api;
  }

  async start(): Promise<void> {
    this.#engine = await this.turnwise.serve();
    this.#client = await this.turnwise.connect();
  }

  /** Resolves, with the next engine running, to whether the kill came before the operation's answer. */
  async killDuring(kind: string, operation: Operation): Promise<{ inFlight: boolean; powerCut: boolean }> {
    const [share, aimed, powerCut] = [this.random(), this.random() < 0.4, this.random() < 0.5];
    const length = this.#lengths.get(kind);
    const timers: NodeJS.Timeout[] = [];
    const watcher = watch(operation.writesIn);
    const moment = new Promise<void>((resolve) => {
      if (length === undefined) return;
      if (aimed) watcher.once('change', () => timers.push(setTimeout(resolve, share ** 2 * length * 0.1)));
      else timers.push(setTimeout(resolve, share * length));
    });

    const began = performance.now();
    let took: number | undefined;
    const running = operation.run().then(() => (took = performance.now() - began));
    await Promise.race([moment, running]).finally(() => watcher.close());
    timers.forEach(clearTimeout);
    await this.#kill(powerCut);
    // An answer that was already on its way still counts.
    await this.#client.closed;
    await Promise.race([running.catch(() => {}), new Promise(setImmediate)]);
    this.#lengths.set(kind, took ?? length! * 1.05);
    await this.start();
    return { inFlight: took === undefined, powerCut };
  }

  async #kill(withChildren: boolean) {
    const engine = this.#engine.process;
    const exited = once(engine, 'exit');
    if (withChildren) {
      engine.kill('SIGSTOP');
      for (const pid of descendantsOf(engine.pid!)) signal(pid, 'SIGKILL');
    }
    engine.kill('SIGKILL');
    await exited;
  }
}
