import type { BytePath } from '../../base/byte-paths';
import type { Snapshot } from '../objects/snapshot';
import { listIgnoredFiles, type IgnoredFile } from './ignored-walk';
import { find, type Directory } from './listing';
import { looksLikeOutput } from './output-names';
import { looksLikeSettings, mayHoldSettings } from './settings-names';
import type { Watcher } from './watcher';

const MOST_WATCHES = 200;
/** After a walk through everything, new names far from the top are not looked for until this many times as long has passed. */
const REST = 20;

/** No scan enters an ignored directory. This has those nearest the top watched, since settings there outdate checks. */
export class IgnoredWatches {
  readonly #watched = new Set<BytePath>();
  #far?: { paths: BytePath[]; until: number };

  constructor(
    private readonly root: string,
    private readonly watcher: Watcher,
    /** Undefined once the folder is closed. */
    private readonly listing: () => Directory | undefined,
  ) {}

  matters(path: BytePath, replaced: boolean): boolean {
    return looksLikeSettings(path) || (replaced && this.#watched.has(path) && mayHoldSettings(path));
  }

  async list({ unseen, reproducible }: Snapshot, whole: boolean): Promise<IgnoredFile[]> {
    const unwanted = new Set(this.#watched);
    // An empty directory counts as reproducible too, and may have been filled since.
    const tops = [...unseen].flatMap(([path, reason]) =>
      reason.endsWith('ignored') && !(reproducible.has(path) && looksLikeOutput(path)) ? path : [],
    );
    const watch = (dir: BytePath) => {
      unwanted.delete(dir);
      if (!this.listing() || (this.#watched.size >= MOST_WATCHES && !this.#watched.has(dir))) return;
      this.#watched.add(dir);
      this.watcher.watch(dir, true);
    };
    const start = performance.now();
    const far = !whole && this.#far && start < this.#far.until ? this.#far.paths : undefined;
    const files = await listIgnoredFiles(this.root, tops, { watch, far });
    if (!far) {
      const paths = files.flatMap(({ path, isFar }) => (isFar ? path : []));
      this.#far = { paths, until: start + REST * (performance.now() - start) };
    }
    const top = this.listing();
    for (const dir of unwanted) {
      this.#watched.delete(dir);
      // A scan has taken over the watch of a directory that is no longer ignored.
      if (top && find(top, dir).entry?.kind !== 'directory') this.watcher.unwatch(dir);
    }
    return files;
  }
}
