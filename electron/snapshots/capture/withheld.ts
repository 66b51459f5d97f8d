import fs, { type Stats } from 'node:fs';
import { ancestorsOf, baseName, onDisk, statOf, withoutSlash, withSlash, type BytePath } from '../../base/byte-paths';
import { isBefore } from '../../base/file-times';
import { isIgnored, type Snapshot } from '../objects/snapshot';
import { contentOf } from './git-files';
import { isForSecrets } from './settings-names';

const LARGEST_SECRET = 64 * 1024;
const TEMPLATE = /(example|sample|template|dist)[^/]*$/;

/** Stays the same through a rename or a hard link. The birth time tells a new file with a deleted one's inode. */
export const identityOf = ({ ino, birthtimeMs }: Stats) => `${ino} ${birthtimeMs}`;

/**
 * What one snapshot ignored, which the next leaves unread whatever has become of the rules. Nobody chose to show such
 * a file to git, and it may be a secret. A directory's path ends in a slash.
 */
export class Withheld {
  /** Whether some path has already lost its rule. */
  readonly any: boolean;
  private readonly takenAt = Date.now();
  private readonly moved = new Set<BytePath>();
  private secrets?: (string | Buffer)[];
  private byName?: Map<BytePath, BytePath[]>;

  constructor(
    private readonly root: string,
    private readonly unseen: Snapshot['unseen'] = new Map(),
    readonly identities = new Set<string>(),
  ) {
    this.any = [...unseen.values()].includes('once-ignored');
  }

  /**
   * Whether this is an ignored file or directory under another name, as after `mv .env .env.bak`. One that was made `since`
   * the turn began is a program's draft of a new file.
   */
  isRenamed(stats: Stats, since: number): boolean {
    return (
      this.identities.size > 0 &&
      isBefore(stats.birthtimeMs || stats.mtimeMs, since) &&
      this.identities.has(identityOf(stats))
    );
  }

  /** `isNew` says that the listing had nothing under this name. */
  has(path: BytePath, stats: Stats, isNew: boolean, since: number): boolean {
    if (this.unseen.size === 0) return false;
    if (isIgnored({ unseen: this.unseen }, path)) return true;
    if (this.isRenamed(stats, since) || (isNew && this.movedAwayFromRule(path, stats))) this.moved.add(path);
    return this.moved.size > 0 && [path, ...ancestorsOf(path).map(withSlash)].some((one) => this.moved.has(one));
  }

  /**
   * As `cp .env .env.bak` does. Only an exact copy counts, since any other file may hold work that exists nowhere else.
   * A template is meant to land, once its keys are taken out.
   */
  copiesSecret(path: BytePath, content: Buffer): boolean {
    if (content.length === 0 || content.length > LARGEST_SECRET || TEMPLATE.test(path)) return false;
    this.secrets ??= [...this.unseen].flatMap(([one, why]) =>
      why.endsWith('ignored') && isForSecrets(one) ? [onDisk(this.root, one)] : [],
    );
    return this.secrets.some(
      (file) => statOf(file)?.size === content.length && contentOf(file) === content.toString('latin1'),
    );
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
