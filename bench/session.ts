import { mkdtempSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { HistoryCache } from '../electron/snapshots/history/history';
import type { Folder } from '../electron/snapshots/store/folder';
import { Store } from '../electron/snapshots/store/store';
import { CACHE } from './repositories';

/** Turnwise's side of the comparison: one folder in a new store. */
export class Session {
  private constructor(
    private readonly dir: string,
    readonly store: Store,
    private readonly root: string,
    private folder: Folder,
  ) {}

  static async open(root: string): Promise<Session> {
    const dir = mkdtempSync(join(CACHE, 'store-'));
    const store = await Store.open(dir);
    return new Session(dir, store, root, track(store, root, []));
  }

  /** Like the recipe's, it ends when a ref is written. */
  async capture(): Promise<string> {
    const snapshot = await this.folder.capture();
    await this.store.keep('bench', 'latest', snapshot);
    return snapshot;
  }

  /** What checks a turn's end. */
  rescan(): Promise<string> {
    return this.folder.rescan();
  }

  async undo(pre: string, post: string): Promise<void> {
    const outcome = await this.folder.restore(
      { kind: 'reverse', pre, post },
      {
        id: 'bench',
        dryRun: false,
        force: false,
        history: { spans: [{ pre, post, by: { kind: 'turn', n: 1 } }], cache: new HistoryCache() },
        onPlanned: async ({ safety, result }) => {
          await this.store.keep('bench', 'safety', safety);
          await this.store.keep('bench', 'result', result);
        },
        onApplied: async () => {},
      },
    );
    if (outcome.status !== 'done') throw new Error(`The undo did not happen: ${JSON.stringify(outcome)}`);
  }

  /** Forgets all that is not on disk, as a restart does. */
  async restart(): Promise<void> {
    const latest = await this.capture();
    await this.folder.close();
    this.folder = track(this.store, this.root, [latest]);
  }

  async close(): Promise<void> {
    await this.store.close();
    rmSync(this.dir, { recursive: true });
  }
}

const track = (store: Store, root: string, previous: string[]) =>
  store.track(root, { previous, maxFileBytes: () => 50 << 20, onChange() {}, onProgress() {} });
