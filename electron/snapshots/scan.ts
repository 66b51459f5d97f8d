import type { Stats } from 'node:fs';
import { fs } from './disk';
import { ExitFailure } from '../process/run';
import { isSettled, Look, newDirectory, newFile, raise, type Directory, type Entry, type FileEntry } from './listing';
import type { ObjectWriter } from './object-writer';
import { childOf, isAbsence, onDisk, statOf, TEMPORARY, type BytePath } from './paths';
import { gitModeOf } from './permissions';
import { RawReader } from './raw-reader';
import { contentOf, type Repository } from './repository';
import { nextSlice, sliceIsOver } from './scheduling';
import type { UnseenReason } from './snapshot';

/** A second write within one tick of the file system's clock would leave the times as they are. */
const isRacy = ({ ctimeMs }: Stats) => Date.now() - ctimeMs < (ctimeMs % 10 === 0 ? 2500 : 50);

const stampFields = new Float64Array(4);
const stampBytes = Buffer.from(stampFields.buffer);

/** As one short string, which takes half the memory of four numbers. */
function stampOf({ ctimeMs, mtimeMs, size, ino }: Stats): string {
  stampFields.set([ctimeMs, mtimeMs, size, ino]);
  return stampBytes.toString('latin1');
}

const knownNames = ({ entries, repository }: Directory) => [...entries.keys(), ...(repository ? ['.git'] : [])];

const isDirectory = (entry: Entry) => entry.kind === 'directory' || (entry.kind === 'unseen' && entry.directory);

export interface ScanContext {
  root: string;
  /** The store's path from the root. If it lies inside the folder, it must not capture itself. */
  store: BytePath;
  repository: Repository;
  writer: ObjectWriter;
  maxFileBytes: number;
  /** This capture's number, and that of the last whose files stay captured for good. */
  number: number;
  settled: number;
  /** Called before a directory is listed, so that no write falls between the listing and the watch. */
  watch(dir: BytePath, afresh: boolean): void;
  unwatch(dir: BytePath): void;
  /** Names a path that can change with no event, so that the next capture looks at it again. */
  distrust(path: BytePath): void;
  onProgress(progress: { done: number; total: number }): void;
}

/** Brings the marked parts of a listing up to date with the disk, and stores the files that changed. */
export class Scan {
  rulesChanged = false;
  private readonly unread: { directory: Directory; dir: BytePath; names: BytePath[] }[] = [];
  private readonly progress = { done: 0, total: 0 };

  constructor(private readonly context: ScanContext) {}

  /** With `rejudge`, every name that is not captured yet is put to the ignore rules again. */
  async run(top: Directory, rejudge: boolean): Promise<void> {
    this.rulesChanged ||= rejudge;
    const unreadable = await this.visit(top, '', Look.nothing, rejudge);
    if (unreadable) throw unreadable;
    await this.readFiles();
  }

  /** Returns the error if the directory cannot be listed. */
  private async visit(directory: Directory, dir: BytePath, inherited: number, rejudge: boolean): Promise<unknown> {
    const { context } = this;
    if (sliceIsOver()) await this.pause();
    let look = Math.max(directory.look, inherited, rejudge ? Look.everything : Look.nothing);
    const sameNames = dir !== '' && directory.look < Look.entries && look < Look.afresh;
    directory.look = Look.nothing;

    if (look >= Look.entries) {
      context.watch(dir, look === Look.afresh);
      let names;
      try {
        names = sameNames ? knownNames(directory) : fs.readdirSync(onDisk(context.root, dir), 'latin1');
        // A directory without search permission gives its names and nothing else.
        if (look === Look.afresh) fs.accessSync(onDisk(context.root, dir), fs.constants.X_OK);
      } catch (error) {
        return error;
      }
      const rules = names.includes('.gitignore') ? contentOf(onDisk(context.root, childOf(dir, '.gitignore'))) : '';
      this.rulesChanged ||= rules !== (directory.rules ?? '');
      if (directory.rules !== undefined && directory.rules !== rules) {
        await context.repository.forgetRules();
        rejudge = true;
        look = Math.max(look, Look.everything);
      }
      // Entries that were put here from outside have not met the rules yet.
      rejudge ||= directory.rules === undefined;
      directory.rules = rules;
      await this.list(directory, dir, names, rejudge);
    }

    for (const [name, entry] of directory.entries) {
      if (entry.kind !== 'directory' || (entry.look === Look.nothing && look < Look.everything)) continue;
      const error = await this.visit(entry, childOf(dir, name), look < Look.everything ? Look.nothing : look, rejudge);
      if (error) this.failed(directory, dir, name, error, true);
      if (!entry.summary) directory.summary = undefined;
    }
    return undefined;
  }

  private async list(directory: Directory, dir: BytePath, names: BytePath[], rejudge: boolean): Promise<void> {
    const { entries } = directory;
    const repository = names.includes('.git');
    if (directory.repository !== repository) directory.summary = undefined;
    directory.repository = repository;

    const undecided = new Map<BytePath, Stats>();
    let present = 0;
    for (const name of names) {
      if (name === '.git' || name.startsWith(TEMPORARY)) continue;
      if (++present % 256 === 0 && sliceIsOver()) await this.pause();
      const known = entries.get(name);
      let stats;
      try {
        stats = statOf(onDisk(this.context.root, childOf(dir, name)));
      } catch (error) {
        this.failed(directory, dir, name, error, known !== undefined && isDirectory(known));
        continue;
      }
      if (!stats) this.set(directory, dir, name, undefined);
      else if (this.needsJudging(known, stats, rejudge)) undecided.set(name, stats);
      else this.admit(directory, dir, name, stats);
    }

    if (undecided.size > 0) {
      const ignored = await this.judge(dir, [...undecided.keys()]);
      for (const [name, stats] of undecided) {
        const skipped = ignored.has(name) || childOf(dir, name) === this.context.store;
        if (skipped) this.skip(directory, dir, name, 'ignored', stats.isDirectory());
        else this.admit(directory, dir, name, stats);
      }
    }

    const listed = new Set(names);
    for (const name of entries.keys()) if (!listed.has(name)) this.set(directory, dir, name, undefined);
  }

  private needsJudging(known: Entry | undefined, stats: Stats, rejudge: boolean): boolean {
    if (!known || isDirectory(known) !== stats.isDirectory()) return true;
    return (rejudge || known.kind === 'unseen') && !isSettled(known, this.context.settled);
  }

  private async judge(dir: BytePath, names: BytePath[]): Promise<Set<BytePath>> {
    try {
      return await this.context.repository.ignoredAmong(dir, names);
    } catch (error) {
      // Git exits if the directory has just become a link. The next capture sees the link.
      if (!(error instanceof ExitFailure && error.message.includes('beyond a symbolic link'))) throw error;
      this.context.distrust(dir);
      return new Set(names);
    }
  }

  private admit(directory: Directory, dir: BytePath, name: BytePath, stats: Stats): void {
    const known = directory.entries.get(name);
    const stamp = stampOf(stats);
    if (stats.isDirectory()) {
      const entry = known?.kind === 'directory' ? known : newDirectory();
      if (entry !== known || entry.bits !== (stats.mode & 0o777)) this.set(directory, dir, name, entry);
      entry.bits = stats.mode & 0o777;
      if (entry.stamp !== stamp) raise(entry, Look.entries);
      entry.stamp = isRacy(stats) ? '' : stamp;
    } else if (!stats.isFile() && !stats.isSymbolicLink()) {
      this.skip(directory, dir, name, 'ignored', false);
    } else if (stats.size > this.context.maxFileBytes) {
      this.skip(directory, dir, name, 'too-large', false);
    } else {
      if (stats.nlink > 1) this.context.distrust(childOf(dir, name));
      if (known?.kind === 'file' && known.stamp === stamp && known.bits === (stats.mode & 0o777)) return;
      const file = known?.kind === 'file' ? known : newFile();
      file.since = this.since(known);
      file.mode = gitModeOf(stats);
      file.bits = stats.mode & 0o777;
      file.stamp = isRacy(stats) ? '' : stamp;
      this.set(directory, dir, name, file);
      const last = this.unread.at(-1);
      if (last?.directory === directory) last.names.push(name);
      else this.unread.push({ directory, dir, names: [name] });
      this.progress.total++;
    }
  }

  private async readFiles(): Promise<void> {
    const { root, writer } = this.context;
    const reader = new RawReader();
    for (const { directory, dir, names } of this.unread.splice(0)) {
      for (const name of names) {
        if (sliceIsOver()) await this.pause();
        this.progress.done++;
        const file = directory.entries.get(name) as FileEntry;
        let content;
        try {
          content = await reader.read(onDisk(root, childOf(dir, name)), file.mode);
        } catch (error) {
          this.failed(directory, dir, name, error, false);
          continue;
        }
        file.blob = await writer.add('blob', content, file.blob);
      }
    }
  }

  private failed(directory: Directory, dir: BytePath, name: BytePath, error: unknown, asDirectory: boolean): void {
    this.context.distrust(childOf(dir, name));
    if (isAbsence(error)) this.set(directory, dir, name, undefined);
    else this.skip(directory, dir, name, 'unreadable', asDirectory);
  }

  private skip(directory: Directory, dir: BytePath, name: BytePath, reason: UnseenReason, asDirectory: boolean): void {
    const known = directory.entries.get(name);
    if (known?.kind === 'unseen' && known.reason === reason && known.directory === asDirectory) return;
    this.set(directory, dir, name, { kind: 'unseen', reason, directory: asDirectory, since: this.since(known) });
  }

  private since(known: Entry | undefined): number {
    const { number, settled } = this.context;
    if (known?.kind === 'file') return known.since;
    return known && isSettled(known, settled) ? settled : number;
  }

  private set(directory: Directory, dir: BytePath, name: BytePath, entry: Entry | undefined): void {
    const known = directory.entries.get(name);
    if (known?.kind === 'directory' && known !== entry) this.unwatch(known, childOf(dir, name));
    if (entry) directory.entries.set(name, entry);
    else directory.entries.delete(name);
    directory.summary = undefined;
  }

  private unwatch(directory: Directory, dir: BytePath): void {
    this.context.unwatch(dir);
    for (const [name, entry] of directory.entries) {
      if (entry.kind === 'directory') this.unwatch(entry, childOf(dir, name));
    }
  }

  private pause(): Promise<void> {
    this.context.onProgress({ ...this.progress });
    return nextSlice();
  }
}
