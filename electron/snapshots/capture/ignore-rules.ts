import type { Stats } from 'node:fs';
import { childOf, withSlash, type BytePath } from '../../base/byte-paths';
import { ExitFailure } from '../../process';
import type { UnseenReason } from '../objects/snapshot';
import { stampOf } from '../objects/stamps';
import { EMPTY_BLOB } from '../objects/trees';
import { isIgnoredByNewRule } from './checkout-rules';
import type { GitIndex } from './git-index';
import { isSpecial, type Directory, type ListingEntry } from './listing';
import type { MovedInDetector } from './moved-in';
import type { Repository } from './repository';
import { isNamedAsSettings } from './settings-names';
import type { Tracked } from './tracked';
import type { Withheld } from './withheld';

/** From this many names on, reading git's index is quicker than asking about each. */
const INDEX_FROM = 500;

/** Such a file is judged at every write, and not only when it is new. */
export const mayBeNewSecret = (name: BytePath, stats: Stats, previous: ListingEntry | undefined) =>
  isNamedAsSettings(name) && stats.isFile() && (previous?.kind !== 'file' || previous.stamp !== stampOf(stats));

export interface RulesContext {
  root: string;
  /** The store's path from the root. If it lies inside the folder, it must not capture itself. */
  store: BytePath;
  repository: Repository;
  tracked: Tracked;
  withheld: Withheld;
  movedInDetector: MovedInDetector;
  /** Names a path that can change with no event, so that the next capture looks at it again. */
  distrust(path: BytePath): void;
}

/** Decides, for one scan, which names a snapshot holds by name only. No rule applies to what git tracks. */
export class IgnoreRules {
  /** The directories of the repositories around the one that is being visited. */
  readonly repositories: BytePath[] = [];
  /** The new files that their content may yet keep out, with the repositories around each. */
  readonly #admitted = new Map<BytePath, BytePath[]>();
  #index?: GitIndex;
  #expected = 0;
  #following?: Promise<void>;

  constructor(private readonly context: RulesContext) {}

  /** Hears of names that are about to be judged. Gives git's index once there have been enough of them. */
  async indexFor(names: number): Promise<GitIndex | undefined> {
    const { repository, tracked } = this.context;
    if (this.#expected < INDEX_FROM && (this.#expected += names) >= INDEX_FROM) {
      // A file that the index spares from the rules must meet them once it is no longer tracked.
      this.#following = tracked.follow(repository);
      this.#following.catch(() => {});
      this.#index = await repository.readIndex();
    }
    return this.#index;
  }

  async finish(): Promise<void> {
    await this.#following;
  }

  /** Those of a directory's names that are left out, and why. */
  async skippedAmong({ entries }: Directory, dir: BytePath, names: Map<BytePath, Stats>) {
    const indexed = this.#index?.namesIn(dir);
    const asked = [...names].flatMap(([name, stats]) =>
      stats.isDirectory() && indexed?.get(name) === null ? [] : name,
    );
    const ignored = await this.#ignoredAmong(dir, asked);
    const skipped = new Map<BytePath, UnseenReason>();
    for (const [name, stats] of names) {
      const reason = await this.#whySkipped(childOf(dir, name), stats, entries.get(name), ignored.has(name));
      if (reason) skipped.set(name, reason);
    }
    return skipped;
  }

  /** Goes by the very bytes that would be stored, since a file may still be empty when its name is judged. */
  async withholds(path: BytePath, content: Buffer): Promise<boolean> {
    const { withheld, tracked, repository } = this.context;
    const repositories = this.#admitted.get(path);
    if (!repositories || !withheld.copiesSecret(path, content)) return false;
    tracked.all = true;
    return !(await tracked.has(repository, repositories, path, false));
  }

  async #whySkipped(
    path: BytePath,
    stats: Stats,
    previous: ListingEntry | undefined,
    ignored: boolean,
  ): Promise<UnseenReason | undefined> {
    const { root, store, withheld, tracked, repository, movedInDetector } = this.context;
    const directory = stats.isDirectory();
    if (path === store) return 'ignored';
    if (!ignored) {
      // A snapshot lists a socket or a pipe as ignored, though no rule matches it.
      if (isSpecial(stats) || (previous?.kind === 'unseen' && previous.reason === 'special')) return undefined;
      const isWithheld =
        withheld.has(directory ? withSlash(path) : path, stats, !previous, movedInDetector.since) ||
        (mayBeNewSecret(path, stats, previous) && (await isIgnoredByNewRule(root, repository.git, path)));
      if (!isWithheld) {
        // A copy may have been empty when a capture first met it.
        const isNew = !previous || (previous.kind === 'file' && previous.blob === EMPTY_BLOB);
        if (isNew && stats.isFile()) this.#admitted.set(path, [...this.repositories]);
        return undefined;
      }
      tracked.all = true;
    }
    if (await tracked.has(repository, this.repositories, path, directory)) return undefined;
    return ignored ? 'ignored' : 'once-ignored';
  }

  async #ignoredAmong(dir: BytePath, names: BytePath[]): Promise<Set<BytePath>> {
    try {
      const [{ repository }, nested] = [this.context, this.repositories.at(-1)];
      const ignored = await repository.ignoredAmong(dir, names);
      return nested ? new Set([...ignored, ...(await repository.ignoredInside(nested, dir, names))]) : ignored;
    } catch (error) {
      // Git exits if the directory has just become a link. The next capture sees the link.
      if (!(error instanceof ExitFailure && error.message.includes('beyond a symbolic link'))) throw error;
      this.context.distrust(dir);
      return new Set(names);
    }
  }
}
