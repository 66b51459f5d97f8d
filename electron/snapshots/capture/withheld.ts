import fs, { type Stats } from 'node:fs';
import { ancestorsOf, baseName, onDisk, withoutSlash, withSlash, type BytePath } from '../../base/byte-paths';
import { isIgnored, type Snapshot } from '../objects/snapshot';

/**
 * What one snapshot ignored, which the next leaves unread whatever has become of the rules. Nobody chose to show such
 * a file to git, and it may be a secret. A directory's path ends in a slash.
 */
export class Withheld {
  /** Whether some path has already lost its rule. */
  readonly any: boolean;
  private readonly takenAt = Date.now();
  private readonly moved = new Set<BytePath>();
  private byName?: Map<BytePath, BytePath[]>;

  constructor(
    private readonly root: string,
    private readonly unseen: Snapshot['unseen'] = new Map(),
  ) {
    this.any = [...unseen.values()].includes('once-ignored');
  }

  /** `isNew` says that the listing had nothing under this name. */
  has(path: BytePath, stats: Stats, isNew: boolean): boolean {
    if (this.unseen.size === 0) return false;
    if (isIgnored({ unseen: this.unseen }, path)) return true;
    if (isNew && this.movedAwayFromRule(path, stats)) this.moved.add(path);
    return this.moved.size > 0 && [path, ...ancestorsOf(path).map(withSlash)].some((one) => this.moved.has(one));
  }

  /** As `mv app web` does to a file that `/app/.env` matched. */
  private movedAwayFromRule(path: BytePath, { birthtimeMs, mtimeMs }: Stats): boolean {
    if (Math.min(birthtimeMs || Infinity, mtimeMs) > this.takenAt) return false;
    if (!this.byName) {
      this.byName = new Map();
      for (const [one, reason] of this.unseen) {
        if (!reason.endsWith('ignored')) continue;
        if (!this.byName.has(baseName(one))) this.byName.set(baseName(one), []);
        this.byName.get(baseName(one))?.push(one);
      }
    }
    return (this.byName.get(baseName(path)) ?? []).some(
      (one) => one.endsWith('/') === path.endsWith('/') && !fs.existsSync(onDisk(this.root, withoutSlash(one))),
    );
  }
}
