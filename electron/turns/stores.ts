import { statSync } from 'node:fs';
import path from 'node:path';
import type { DataFolder } from '../base/data-folder';
import { contains } from '../base/paths';
import { Serial } from '../base/serial';
import { damageNotice, type Database, type SessionRow } from '../db';
import type { SettingsFile } from '../settings';
import { gitDirsOf, Store, type Folder } from '../snapshots';
import { sortExtraFolders } from './extra-folders';
import { MainCheckout } from './main-checkout';
import { SessionFolders, type WatchedFolder } from './session-folders';

/** About 2,000 files. With fewer, an ordinary first capture takes no time worth saving. */
const LARGE_INDEX_BYTES = 150_000;

export const restoreId = (sessionId: string, n: number) => `${sessionId}-${n}`;

/** Each project's snapshot store, opened on first use, and the folders that are being watched. */
export class Stores {
  /** Restores and landings that a crash cut short and that could not be settled cleanly. */
  readonly unsettled: string[] = [];
  readonly #stores = new Map<string, Promise<Store>>();
  /** A folder has one tracker for each project whose sessions record it. */
  readonly #places = new Map<string, WatchedFolder & { tracked: Map<Store, Folder> }>();
  readonly #closing = new Serial();

  constructor(
    private readonly data: DataFolder,
    private readonly database: Database,
    private readonly settings: SettingsFile,
  ) {}

  /** What the user should know about the stored data. */
  get problems(): string[] {
    return [damageNotice(this.data) ?? [], this.unsettled].flat();
  }

  of(projectId: string): Promise<Store> {
    const cached = this.#stores.get(projectId);
    if (cached) return cached;
    const store = this.#open(projectId);
    this.#stores.set(projectId, store);
    store.catch(() => this.#stores.delete(projectId));
    return store;
  }

  /** Gives the session's folders to `join`, which must add a user to them. */
  async share<T>(row: SessionRow, join: (folders: SessionFolders) => T): Promise<T> {
    const store = await this.of(row.projectId);
    const { recorded, notCovered } = sortExtraFolders(row, this.data.root);
    const sessions = this.database.sessions.select({ projectId: row.projectId, cwd: row.cwd, expired: false }, [
      'latest',
    ]);
    const previous = sessions.flatMap(({ latest }) => latest ?? []).reverse();
    const previousExtras = row.latest && recorded.length > 0 ? await store.extras(row.latest).catch(() => null) : null;
    await this.#closing.drained();

    const main = this.#track(store, row.cwd, previous);
    const extras = recorded.map((root) => this.#track(store, root, [previousExtras?.get(root) ?? []].flat()));
    const places = [row.cwd, ...recorded].sort().map((root) => this.#placeOf(root));
    const [project] = row.ownWorktree ? this.database.projects.select({ id: row.projectId }, ['root']) : [];
    const checkout = project && !recorded.includes(project.root) ? new MainCheckout(project.root) : null;
    return join(new SessionFolders(store, store.combine(main, extras), places, notCovered, this.#own, checkout));
  }

  /** For a new worktree of the checkout at `root`. It saves time where the store has many of its files already. */
  async expectWorktree({ projectId, cwd }: SessionRow, root: string, writing: Promise<unknown>): Promise<void> {
    const index = statSync(path.join(gitDirsOf(root).own, 'index'), { throwIfNoEntry: false });
    if (!index || index.size < LARGE_INDEX_BYTES) return;
    if (!this.database.sessions.select({ projectId, expired: false }, ['first']).some(({ first }) => first)) return;
    const store = await this.of(projectId);
    await this.#closing.drained();
    await this.#track(store, cwd, []).expectFirstCapture(writing);
  }

  readonly #own = {
    // An agent's `git worktree add ../other` also ends up among the sessions' worktrees.
    worktree: (cwd: string) =>
      this.database.sessions.select({ cwd }, ['id']).length > 0 ||
      (contains(this.data.root, cwd) && !contains(this.data.worktrees, cwd)),
    branch: (branch: string) => this.database.sessions.select({ branch }, ['id']).length > 0,
  };

  /** Stops watching the folders in which no session is left. */
  async releaseUnused(): Promise<void> {
    const unused = [...this.#places].filter(([, { users }]) => users.size === 0);
    for (const [root] of unused) this.#places.delete(root);
    const folders = unused.flatMap(([, { tracked }]) => [...tracked.values()]);
    await this.#closing.run(() => Promise.all(folders.map((folder) => folder.close())));
  }

  async areCollecting(): Promise<boolean> {
    const stores = await Promise.allSettled(this.#stores.values());
    return stores.some((store) => store.status === 'fulfilled' && store.value.isCollecting);
  }

  /** A stop does not wait for a collection that nobody asked for. */
  async stopCollecting(): Promise<void> {
    await Promise.allSettled([...this.#stores.values()].map(async (store) => (await store).stopCollecting()));
  }

  async close(): Promise<void> {
    await Promise.allSettled([...this.#stores.values()].map(async (store) => (await store).close()));
  }

  #placeOf(root: string) {
    const place = this.#places.get(root) ?? { users: new Set(), lock: new Serial(), tracked: new Map() };
    this.#places.set(root, place);
    return place;
  }

  #track(store: Store, root: string, previous: string[]): Folder {
    const { users, tracked } = this.#placeOf(root);
    const folder =
      tracked.get(store) ??
      store.track(root, {
        previous,
        maxFileBytes: () => this.settings.values.maxFileMegabytes * 1024 * 1024,
        onChange: () => users.forEach((user) => user.filesChanged()),
        onProgress: (progress) => users.forEach((user) => user.showProgress(progress)),
      });
    tracked.set(store, folder);
    return folder;
  }

  /** Settles the restores that a crash left half done, in the folders and then in the log. */
  async #open(projectId: string) {
    const store = await Store.open(this.data.store(projectId));
    const logged = this.database.restores.select({ applied: true }, ['sessionId', 'n']);
    const recovered = await store.recover((id) => logged.some(({ sessionId, n }) => id === restoreId(sessionId, n)));
    this.unsettled.push(...recovered.flatMap(({ problem }) => problem ?? []));
    for (const { id: sessionId } of this.database.sessions.select({ projectId }, ['id'])) {
      for (const { n } of this.database.restores.select({ sessionId, applied: false }, ['n'])) {
        const outcome = recovered.find(({ id }) => id === restoreId(sessionId, n));
        if (outcome?.applied) this.database.restores.update({ sessionId, n }, { applied: true });
        else if (!outcome?.problem) this.database.restores.delete({ sessionId, n });
      }
    }
    store.collectByGrowth();
    return store;
  }
}
