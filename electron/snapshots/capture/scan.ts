import fs, { type Stats } from 'node:fs';
import {
  ancestorsOf,
  childOf,
  isAbsence,
  onDisk,
  readNamesSync,
  ROOT,
  statOf,
  TEMPORARY,
  toBytes,
  type BytePath,
} from '../../base/byte-paths';
import { nextSlice, sliceIsOver } from '../../base/scheduling';
import { readAttributes, type Owner } from '../attributes/attributes';
import { UnreadableAttribute } from '../attributes/system';
import type { ObjectWriter } from '../objects/object-writer';
import type { Objects } from '../objects/objects';
import { gitModeOf } from '../objects/permissions';
import { lastingStamp, stampOf } from '../objects/stamps';
import { contentOf, isPipe } from './git-files';
import { HardLinks } from './hard-links';
import { IgnoreRules, mayBeNewSecret, type RulesContext } from './ignore-rules';
import {
  isSpecial,
  newDirectory,
  newFile,
  raiseScanDepth,
  ScanDepth,
  type Directory,
  type FileEntry,
  type ListingEntry,
  type Unseen,
} from './listing';
import { Markers } from './reproducible';
import { UnreadFiles } from './unread-files';
import { identityOf } from './withheld';

const DOT_GIT = toBytes('.git');
const GITIGNORE = toBytes('.gitignore');

const PIPE_AS_RULES = 'its .gitignore is a named pipe, which git cannot read. Remove that.';

const knownNames = ({ entries, repository }: Directory) => [...entries.keys(), ...(repository ? [DOT_GIT] : [])];

const isDirectory = (entry: ListingEntry) => entry.kind === 'directory' || (entry.kind === 'unseen' && entry.directory);

export interface ScanContext extends RulesContext {
  objects: Objects;
  writer: ObjectWriter;
  maxFileBytes: number;
  /** The paths that have come to be tracked, or ceased to be. */
  retracked: Set<BytePath>;
  /** Whether the last snapshot held this path by name only. */
  wasUnseen(path: BytePath): boolean;
  /** A file was read, and is not what the listing had. */
  onNewContent(path: BytePath): void;
  /** Called before a directory is listed, so that no write falls between the listing and the watch. */
  watch(dir: BytePath, afresh: boolean): void;
  unwatch(dir: BytePath): void;
  onProgress(progress: { done: number; total: number }): void;
}

/** Brings the marked parts of a listing up to date with the disk, and stores the files that changed. */
export class Scan {
  private readonly startedAt = Date.now();
  private rulesChanged = false;
  /** Directories that may have been moved to where they are since the last capture. */
  private readonly placed = new Set<BytePath>();
  private readonly attributed: [FileEntry, attributes: string][] = [];
  private readonly owner: Owner;
  private readonly links: HardLinks;
  private readonly markers: Markers;
  private readonly unread: UnreadFiles;
  private readonly rules: IgnoreRules;

  constructor(private readonly context: ScanContext) {
    // A folder that is gone fails the scan as it is listed.
    this.owner = statOf(`${context.root}/`) ?? { uid: -1, gid: -1 };
    this.links = new HardLinks(context);
    this.markers = new Markers(context.root);
    this.rules = new IgnoreRules(context);
    this.unread = new UnreadFiles(context, {
      pause: () => this.pause(),
      withhold: async ({ directory, dir, name }, content) => {
        const isSecret = await this.rules.withholds(childOf(dir, name), content);
        if (isSecret) this.skip(directory, dir, name, 'once-ignored', false);
        return isSecret;
      },
      onNewBlob: ({ file, dir, name }, blob) => {
        context.movedInDetector.rewrite(file);
        file.blob = blob;
        context.onNewContent(childOf(dir, name));
      },
      onFailure: ({ directory, dir, name }, error) => this.failed(directory, dir, name, error, false),
    });
  }

  /** With `rejudge`, every name is put to the ignore rules again. */
  async run(top: Directory, rejudge: boolean): Promise<void> {
    if (rejudge) this.noteNewRules();
    try {
      const unreadable = await this.visit(top, ROOT, ScanDepth.nothing, rejudge);
      if (unreadable) throw unreadable;
      await this.links.findOtherNames(top);
      await this.unread.store();
      for (const [file, attributes] of this.attributed) {
        if (sliceIsOver()) await this.pause();
        file.attributes = await this.context.writer.add('blob', Buffer.from(attributes), file.attributes);
      }
      await this.rules.finish();
    } finally {
      await this.unread.drained();
    }
    this.context.movedInDetector.mark(top, this.startedAt);
  }

  /** Returns the error if the directory cannot be listed. */
  private async visit(directory: Directory, dir: BytePath, inherited: number, rejudge: boolean): Promise<unknown> {
    const { context } = this;
    if (sliceIsOver()) await this.pause();
    let depth = Math.max(directory.depth, inherited, rejudge ? ScanDepth.everything : ScanDepth.nothing);
    const sameNames = dir !== '' && directory.depth < ScanDepth.entries && depth < ScanDepth.afresh;
    directory.depth = ScanDepth.nothing;

    let names: BytePath[] | undefined;
    if (depth >= ScanDepth.entries) {
      context.watch(dir, depth === ScanDepth.afresh);
      try {
        names = sameNames ? knownNames(directory) : readNamesSync(context.root, dir);
        // A directory without search permission gives its names and nothing else.
        if (depth === ScanDepth.afresh) fs.accessSync(onDisk(context.root, dir), fs.constants.X_OK);
      } catch (error) {
        return error;
      }
      const rulesFile = names.includes(GITIGNORE) && onDisk(context.root, childOf(dir, GITIGNORE));
      const rules = rulesFile ? contentOf(rulesFile) : '';
      // Git would wait for ever on any question about this directory.
      if (rulesFile && !rules && isPipe(rulesFile)) return new Error(PIPE_AS_RULES);
      if (rules !== (directory.rules ?? '')) this.noteNewRules();
      if (directory.rules !== undefined && directory.rules !== rules) {
        await context.repository.forgetRules();
        rejudge = true;
        depth = Math.max(depth, ScanDepth.everything);
      }
      // Entries that were loaded from a snapshot have not met the rules yet.
      rejudge ||= directory.rules === undefined;
      directory.rules = rules;
      if (directory.repository !== names.includes(DOT_GIT)) {
        directory.summary = undefined;
        directory.repository = !directory.repository;
        // A nested repository decides which ignored files below it are tracked.
        rejudge = true;
        depth = Math.max(depth, ScanDepth.everything);
      }
    }

    const isRepository = dir === '' || directory.repository;
    if (isRepository) this.rules.repositories.push(dir);
    if (names) await this.list(directory, dir, names, rejudge);
    for (const [name, entry] of directory.entries) {
      if (entry.kind !== 'directory' || (entry.depth === ScanDepth.nothing && depth < ScanDepth.everything)) continue;
      const error = await this.visit(
        entry,
        childOf(dir, name),
        depth < ScanDepth.everything ? ScanDepth.nothing : depth,
        rejudge,
      );
      if (error) this.failed(directory, dir, name, error, true);
      if (!entry.summary) directory.summary = undefined;
    }
    if (isRepository) this.rules.repositories.pop();
    return undefined;
  }

  /** Git's list of the tracked files that are ignored depends on the rules. */
  private noteNewRules(): void {
    if (!this.rulesChanged) this.context.repository.forgetTracked();
    this.rulesChanged = true;
  }

  private async list(directory: Directory, dir: BytePath, names: BytePath[], rejudge: boolean): Promise<void> {
    const { entries } = directory;
    const unknown = rejudge ? names.length : Math.max(0, names.length - entries.size);
    const index = await this.rules.indexFor(unknown);
    const indexed = index?.namesIn(dir);
    const undecided = new Map<BytePath, Stats>();
    let present = 0;
    for (const name of names) {
      if (name === '.git' || name.startsWith(TEMPORARY)) continue;
      if (++present % 256 === 0 && sliceIsOver()) await this.pause();
      const previous = entries.get(name);
      let stats;
      try {
        stats = statOf(onDisk(this.context.root, childOf(dir, name)));
      } catch (error) {
        this.failed(directory, dir, name, error, previous !== undefined && isDirectory(previous));
        continue;
      }
      const offset = indexed?.get(name);
      if (!stats) this.set(directory, dir, name, undefined);
      else if (offset && !stats.isDirectory()) this.admit(directory, dir, name, stats, index?.idAt(offset, stats));
      else if (rejudge || this.needsJudging(previous, stats, dir, name)) undecided.set(name, stats);
      else this.admit(directory, dir, name, stats);
    }

    if (undecided.size > 0) {
      const skipped = await this.rules.skippedAmong(directory, dir, undecided);
      for (const [name, stats] of undecided) {
        const reason = skipped.get(name);
        if (reason) this.skip(directory, dir, name, reason, stats.isDirectory(), stats);
        else this.admit(directory, dir, name, stats);
      }
    }

    const listed = new Set(names);
    for (const name of entries.keys()) if (!listed.has(name)) this.set(directory, dir, name, undefined);
  }

  private needsJudging(previous: ListingEntry | undefined, stats: Stats, dir: BytePath, name: BytePath): boolean {
    if (!previous || previous.kind === 'unseen' || isDirectory(previous) !== stats.isDirectory()) return true;
    const { retracked, withheld, movedInDetector } = this.context;
    if (previous.inode !== stats.ino && withheld.isRenamed(stats, movedInDetector.since)) return true;
    return (retracked.size > 0 && retracked.has(childOf(dir, name))) || mayBeNewSecret(name, stats, previous);
  }

  /** `id` is what git's index has for an unchanged file. */
  private admit(directory: Directory, dir: BytePath, name: BytePath, stats: Stats, id?: string): void {
    try {
      this.enter(directory, dir, name, stats, id);
    } catch (error) {
      if (!(error instanceof UnreadableAttribute)) throw error;
      this.failed(directory, dir, name, error, stats.isDirectory());
    }
  }

  private enter(directory: Directory, dir: BytePath, name: BytePath, stats: Stats, id?: string): void {
    const previous = directory.entries.get(name);
    const stamp = stampOf(stats);
    if (stats.isDirectory()) {
      const entry = previous?.kind === 'directory' ? previous : newDirectory();
      if (entry !== previous || entry.bits !== (stats.mode & 0o777)) this.set(directory, dir, name, entry);
      entry.bits = stats.mode & 0o777;
      if (entry.stamp !== stamp) {
        raiseScanDepth(entry, ScanDepth.entries);
        const attributes = readAttributes(onDisk(this.context.root, childOf(dir, name)), stats, this.owner) ?? '';
        // The directories below it are listed by how they differ from it.
        if (attributes !== entry.attributes) directory.summary = entry.summary = undefined;
        entry.attributes = attributes;
      }
      entry.stamp = lastingStamp(stats, stamp);
      if (entry.inode === stats.ino) return;
      entry.inode = stats.ino;
      entry.placedAt = this.startedAt;
      if (this.context.movedInDetector.mayHaveMoved(stats)) this.placed.add(childOf(dir, name));
    } else if (isSpecial(stats)) {
      this.skip(directory, dir, name, 'special', false);
    } else if (stats.size > this.context.maxFileBytes) {
      this.skip(directory, dir, name, 'too-large', false);
    } else {
      const file = previous?.kind === 'file' ? previous : newFile();
      const isUnchanged = file.stamp === stamp && file.bits === (stats.mode & 0o777);
      if (this.links.update(file, childOf(dir, name), stats, isUnchanged)) directory.summary = undefined;
      if (isUnchanged) return;
      const attributes =
        stats.isFile() && readAttributes(onDisk(this.context.root, childOf(dir, name)), stats, this.owner);
      this.context.movedInDetector.see(file, stats, file !== previous, () =>
        this.couldHaveArrived(childOf(dir, name), stats),
      );
      file.inode = stats.ino;
      file.mode = gitModeOf(stats);
      file.bits = stats.mode & 0o777;
      file.stamp = lastingStamp(stats, stamp);
      if (attributes) this.attributed.push([file, attributes]);
      else if (file.attributes) file.attributes = undefined;
      this.set(directory, dir, name, file);
      this.unread.add({ file, directory, dir, name, size: stats.size, id });
    }
  }

  private couldHaveArrived(path: BytePath, stats: Stats): boolean {
    const moved =
      this.context.movedInDetector.mayHaveMoved(stats) || ancestorsOf(path).some((dir) => this.placed.has(dir));
    return moved && !this.context.wasUnseen(path);
  }

  private failed(directory: Directory, dir: BytePath, name: BytePath, error: unknown, asDirectory: boolean): void {
    this.context.distrust(childOf(dir, name));
    if (isAbsence(error)) this.set(directory, dir, name, undefined);
    else this.skip(directory, dir, name, 'unreadable', asDirectory);
  }

  private skip(
    directory: Directory,
    dir: BytePath,
    name: BytePath,
    reason: Unseen['reason'],
    asDirectory: boolean,
    stats?: Stats,
  ): void {
    const previous = directory.entries.get(name);
    const same = previous?.kind === 'unseen' && previous.reason === reason && previous.directory === asDirectory;
    if (same && (!stats || previous.stamp === stampOf(stats))) return;
    const reproducible = !!stats && this.markers.coversAllOf(childOf(dir, name));
    const stamp = stats ? lastingStamp(stats) : '';
    const identity = stats && !reproducible ? identityOf(stats) : undefined;
    if (same && previous.reproducible === reproducible && previous.identity === identity) previous.stamp = stamp;
    else
      this.set(directory, dir, name, { kind: 'unseen', reason, directory: asDirectory, reproducible, identity, stamp });
  }

  private set(directory: Directory, dir: BytePath, name: BytePath, entry: ListingEntry | undefined): void {
    const previous = directory.entries.get(name);
    if (previous && previous !== entry) this.leave(previous, childOf(dir, name));
    if (entry) directory.entries.set(name, entry);
    else directory.entries.delete(name);
    directory.summary = undefined;
  }

  private leave(entry: ListingEntry, path: BytePath): void {
    if (entry.kind === 'file') this.context.movedInDetector.depart(entry);
    if (entry.kind !== 'directory') return;
    this.context.unwatch(path);
    for (const [name, inner] of entry.entries) this.leave(inner, childOf(path, name));
  }

  private pause(): Promise<void> {
    this.context.onProgress({ ...this.unread.progress });
    return nextSlice();
  }
}
