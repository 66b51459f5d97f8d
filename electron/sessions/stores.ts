import type { DataFolder } from '../data-folder';
import type { Database } from '../db/database';
import type { SessionRow } from '../db/rows';
import type { SettingsFile } from '../settings';
import { Store } from '../snapshots/store';
import { SharedFolder } from '../turns/shared-folder';

export const restoreId = (sessionId: string, n: number) => `${sessionId}-${n}`;

/** Each project's snapshot store, opened on first use, and the folders that are being watched. */
export class Stores {
  /** Restores that a crash cut short and that could not be settled cleanly. */
  readonly problems: string[] = [];
  readonly #stores = new Map<string, Promise<Store>>();
  readonly #folders = new Map<string, SharedFolder>();
  readonly #closing = new Map<string, Promise<void>>();

  constructor(
    private readonly data: DataFolder,
    private readonly database: Database,
    private readonly settings: SettingsFile,
  ) {}

  of(projectId: string): Promise<Store> {
    const known = this.#stores.get(projectId);
    if (known) return known;
    const store = this.#open(projectId);
    this.#stores.set(projectId, store);
    store.catch(() => this.#stores.delete(projectId));
    return store;
  }

  /** Gives the session's folder to `join`, which must add a user to it. */
  async share<T>({ projectId, cwd }: SessionRow, join: (shared: SharedFolder) => T): Promise<T> {
    const store = await this.of(projectId);
    await this.#closing.get(cwd);
    const shared = this.#folders.get(cwd) ?? this.#track(store, projectId, cwd);
    this.#folders.set(cwd, shared);
    return join(shared);
  }

  async releaseIfUnused(shared: SharedFolder): Promise<void> {
    if (shared.users.size > 0 || this.#folders.get(shared.root) !== shared) return;
    this.#folders.delete(shared.root);
    const closing = shared.folder.close().finally(() => this.#closing.delete(shared.root));
    this.#closing.set(shared.root, closing);
    await closing;
  }

  async close(): Promise<void> {
    await Promise.allSettled([...this.#stores.values()].map(async (store) => (await store).close()));
  }

  #track(store: Store, projectId: string, cwd: string) {
    const sessions = this.database.sessions.select({ projectId, cwd, expired: false }, ['latest']);
    const previous = sessions.flatMap(({ latest }) => latest ?? []).reverse();
    return new SharedFolder(store, cwd, previous, () => this.settings.values.maxFileMegabytes * 1024 * 1024);
  }

  /** Settles the restores that a crash left half done, in the folders and then in the log. */
  async #open(projectId: string) {
    const store = await Store.open(this.data.store(projectId));
    const recovered = await store.recover();
    this.problems.push(...recovered.flatMap(({ problem }) => problem ?? []));
    for (const { id: sessionId } of this.database.sessions.select({ projectId }, ['id'])) {
      for (const { n } of this.database.restores.select({ sessionId, applied: false }, ['n'])) {
        const outcome = recovered.find(({ id }) => id === restoreId(sessionId, n));
        if (outcome?.applied) this.database.restores.update({ sessionId, n }, { applied: true });
        else if (!outcome?.problem) this.database.restores.delete({ sessionId, n });
      }
    }
    return store;
  }
}
