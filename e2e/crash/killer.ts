import { execFileSync } from 'node:child_process';
import { once } from 'node:events';
import { watch } from 'node:fs';
import path from 'node:path';
import type { Turnwise } from '../support/turnwise';

export function seededRandom(seed: number): () => number {
  let state = seed >>> 0;
  return () => (state = (Math.imul(state, 1_664_525) + 1_013_904_223) >>> 0) / 2 ** 32;
}

export interface Operation {
  run(): Promise<unknown>;
  /** Where it does its most delicate writing, which is too brief for chance alone to hit often. */
  writesIn: string;
  /** The file whose writing makes it count. Little time is left after that, so some kills wait for it. */
  decidedBy?: string;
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
  /** By kind. The first operation of a kind runs to its end, to be measured. */
  readonly #lengths = new Map<string, { ms: number; writes: number }>();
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

  /** For a look at the store, whose files the engine's own packing would otherwise move meanwhile. */
  whilePaused(look: () => void): void {
    const engine = this.#engine.process.pid!;
    signal(engine, 'SIGSTOP');
    const children = descendantsOf(engine);
    for (const pid of children) signal(pid, 'SIGSTOP');
    try {
      look();
    } finally {
      for (const pid of [...children, engine]) signal(pid, 'SIGCONT');
    }
  }

  /** Resolves, with the next engine running, to whether the kill came before the operation's answer. */
  async killDuring(kind: string, operation: Operation): Promise<{ inFlight: boolean; withChildren: boolean }> {
    const [share, aimed, withChildren] = [this.random(), this.random() < 0.5, this.random() < 0.5];
    const length = this.#lengths.get(kind);
    const decisive = length && this.random() < 0.3 ? operation.decidedBy : undefined;
    const watcher = watch(decisive ? path.dirname(decisive) : operation.writesIn);
    let writes = 0;
    let timer: NodeJS.Timeout | undefined;
    // After its decisive write, after some share of its writes, or after some share of its time.
    const moment = new Promise<void>((resolve) => {
      if (decisive) return void watcher.on('change', (_, name) => name === path.basename(decisive) && resolve());
      watcher.on('change', () => {
        writes++;
        if (length && aimed && writes > share * length.writes) resolve();
      });
      if (length && !aimed) timer = setTimeout(resolve, share * length.ms);
    });

    const began = performance.now();
    let took: number | undefined;
    const running = operation.run().then(() => (took = performance.now() - began));
    await Promise.race([moment, running]).finally(() => watcher.close());
    clearTimeout(timer);
    await this.#kill(withChildren);
    // An answer that was already on its way still counts.
    await this.#client.closed;
    await Promise.race([running.catch(() => {}), new Promise(setImmediate)]);
    // The estimate grows until an operation is answered again, so that the last moments are hit too.
    const measured = took === undefined ? { ...length!, ms: length!.ms * 1.05 } : { ms: took, writes };
    if (!decisive) this.#lengths.set(kind, measured);
    await this.start();
    return { inFlight: took === undefined, withChildren };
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
