import { existsSync } from 'node:fs';
import { realpath } from 'node:fs/promises';
import path from 'node:path';
import type { Chart, MemoryUpdate, NamedCheckout, StoredChart } from '../../../shared/memory';
import { messageOf, Refusal } from '../../base/refusal';
import { Serial } from '../../base/serial';
import type { Projects } from '../../projects';
import type { Context, Session, Sessions } from '../../sessions';
import { searchBranches } from './branches';
import { ChartWatcher } from './chart-watcher';
import { Checkout } from './checkout';
import { Memory } from './memory';
import type { ModelHost } from './model-host';
import { GRACE_MS } from './stale';

/** The engine's way to each repository's memory. The `turnwise memory` command opens the same files by itself. */
export class Memories {
  readonly #open = new Map<string, Memory>();
  readonly #pruning = new Serial();

  constructor(
    private readonly context: Context,
    private readonly sessions: Sessions,
    private readonly projects: Projects,
    private readonly host: ModelHost,
  ) {}

  async at(folder: string): Promise<{ memory: Memory; checkout: Checkout }> {
    const checkout = await Checkout.around(folder);
    const memory = this.#open.get(checkout.repository) ?? new Memory(this.context.data, checkout, this.host);
    this.#open.set(checkout.repository, memory);
    return { memory: await memory.locate(checkout), checkout };
  }

  /** All of a project's charts, and then what changes, for as long as the caller listens. */
  async *watch(projectId: string, signal?: AbortSignal): AsyncGenerator<MemoryUpdate> {
    try {
      const { memory, checkout } = await this.at(this.projects.get(projectId).root);
      const watcher = new ChartWatcher(memory.chartStore, checkout.repository);
      while (!signal?.aborted) {
        yield* watcher.look(await this.#namedCheckouts(checkout));
        await watcher.rest(signal);
      }
    } catch (error) {
      throw new Refusal(messageOf(error));
    }
  }

  /** Deletes the charts that match no checkout, no branch, no stash and no unexpired turn. */
  prune(folder: string, graceMs = 0): Promise<StoredChart[]> {
    return this.#pruning.run(() => this.#prune(folder, graceMs));
  }

  async pruneAll(): Promise<void> {
    const present = this.projects.list().filter(({ root }) => existsSync(root));
    // A checkout that is away is no fault, and the next round looks again.
    const report = (error: unknown) => error instanceof Refusal || console.error(error);
    await Promise.all(present.map(({ root }) => this.prune(root, GRACE_MS).catch(report)));
  }

  async close(): Promise<void> {
    await this.#pruning.drained();
    for (const { chartStore } of this.#open.values()) chartStore.close();
  }

  async #namedCheckouts(main: Checkout): Promise<NamedCheckout[]> {
    const names = new Map<string, string>();
    for (const row of this.context.database.sessions.select({ folderGone: false }, ['cwd', 'name'])) {
      names.set(await realpath(row.cwd).catch(() => row.cwd), row.name);
    }
    names.set(main.root, 'main checkout');
    return (await main.family()).checkouts.map(({ root }) => ({ root, name: names.get(root) ?? path.basename(root) }));
  }

  async #prune(folder: string, graceMs: number) {
    const { memory, checkout } = await this.at(folder);
    if (!existsSync(memory.chartStore.charts)) return [];
    const roots = (await checkout.family()).checkouts.map(({ root }) => root);
    const sessions = this.sessions.where({ expired: false }).filter((one) => roots.includes(one.root));
    const searches = await Promise.all([
      ...sessions.map((session) => searchTurns(session, checkout)),
      searchBranches(checkout),
    ]);
    const keep = async (chart: Chart) => {
      for (const matches of searches) if (await matches(chart)) return true;
      return false;
    };
    return memory.prune(checkout, keep, graceMs);
  }
}

/** Gives a test of whether a restore, or a resume, could make a chart true in the session's folder. */
async function searchTurns(session: Session, { repository }: Checkout) {
  const { timeline, row } = session;
  const turns = timeline.turnSpans().flatMap(({ pre, post }) => [pre, post]);
  const restores = timeline.restoreRows().flatMap(({ safety, result }) => [safety, result]);
  const snapshots = new Set([...turns, ...restores, row.folderGone ? row.latest : null].flatMap((id) => id ?? []));
  const hashIn = (await session.store()).fileHasher();
  // Restores leave alone what snapshots do not hold, such as ignored files.
  const folder = new Checkout(row.cwd, repository);

  return async ({ files }: Chart) => {
    let possible = [...snapshots];
    for (const [file, hash] of Object.entries(files)) {
      const still = [];
      for (const snapshot of possible) {
        const found = await hashIn(snapshot, file);
        if ((found === 'unseen' ? folder.hashOf(file) : found) === hash) still.push(snapshot);
      }
      possible = still;
    }
    return possible.length > 0;
  };
}
