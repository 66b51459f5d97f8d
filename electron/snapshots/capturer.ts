import { statSync } from 'node:fs';
import { join, relative, sep } from 'node:path';
import { messageOf, Refusal } from '../refusal';
import { find, include, Look, markChanged, newDirectory, summarise, type Directory, type Summary } from './listing';
import { loadListing, saveListing } from './listing-file';
import { NestedPositions } from './nested';
import { ObjectWriter } from './object-writer';
import type { Objects } from './objects';
import { ancestorsOf, toBytes, type BytePath } from './paths';
import type { Permissions } from './permissions';
import { Repository, repositoryIdentity } from './repository';
import { Scan } from './scan';
import { whyUnseen, writeSnapshot, type Position, type Snapshot } from './snapshot';
import { diffTrees, EMPTY_TREE, entryFinder, MODE } from './trees';
import { Watcher } from './watcher';

/** A capture with fewer files to read is over too soon to show. */
const PROGRESS_FROM = 500;

export interface TrackOptions {
  /** Recent snapshots of this folder, newest first. The files of the first that still exists stay captured. */
  previous: string[];
  maxFileBytes(): number;
  /** The watcher saw a change that may matter. */
  onChange(): void;
  onProgress(progress: { done: number; total: number } | null): void;
}

export interface Capture {
  id: string;
  snapshot: Snapshot;
}

/**
 * A `full` capture compares every file with the disk, whatever the watcher says. A file that only `provisional` ones
 * have seen drops out again if an ignore rule comes to match it.
 */
type CaptureKind = 'ordinary' | 'full' | 'provisional';

function toSnapshot({ tree, remarks }: Summary, position: Position, nested: Snapshot['nested']): Snapshot {
  const snapshot: Snapshot = { files: tree, unseen: new Map(), permissions: new Map(), position, nested };
  for (const remark of remarks) {
    if ('unseen' in remark) snapshot.unseen.set(remark.path, remark.unseen);
    else if ('bits' in remark) snapshot.permissions.set(remark.path, remark.bits);
  }
  return snapshot;
}

/** Takes the snapshots of one folder, one at a time. */
export class Capturer {
  private top?: Directory;
  private repository?: Repository;
  private last?: Capture & { summary: Summary };
  /** What the last scan went by. A change to any of it calls for a full one. */
  private basis = { rules: '', maxFileBytes: 0, folder: '' };
  /** The last capture that was not provisional. */
  private lastSettled?: Capture;
  private distrusted = new Set<BytePath>();
  private readonly watcher: Watcher;
  private readonly nested: NestedPositions;
  private showingProgress = false;
  private captures = 0;
  private settled = 0;

  constructor(
    private readonly root: string,
    private readonly objects: Objects,
    private readonly permissions: Permissions,
    private readonly options: TrackOptions,
  ) {
    this.nested = new NestedPositions(root);
    this.watcher = new Watcher({
      root,
      scratch: join(objects.dir, 'cookies'),
      recursive: process.platform === 'darwin' || process.platform === 'win32',
      matters: (path, replaced) => this.matters(path, replaced),
      onChange: () => options.onChange(),
    });
  }

  /** The snapshots whose objects the listing counts on. */
  get needs(): string[] {
    return this.last ? [this.last.id, (this.lastSettled ?? this.last).id] : this.options.previous;
  }

  async capture(kind: CaptureKind): Promise<Capture> {
    const folder = this.identify();
    try {
      this.captures++;
      const capture = await this.update(folder, kind === 'full');
      if (kind === 'provisional') return capture;
      this.settled = this.captures;
      this.lastSettled = capture;
      return capture;
    } catch (error) {
      this.distrustListing();
      this.identify();
      throw new Refusal(`Could not take a snapshot of ${this.root}: ${messageOf(error)}`, { cause: error });
    } finally {
      if (this.showingProgress) this.options.onProgress(null);
      this.showingProgress = false;
    }
  }

  /** For when the listing may name objects that the store lacks. */
  distrustListing(): void {
    this.top = undefined;
    this.lastSettled = undefined;
  }

  /** From now on these files are captured, even where ignore rules match them. */
  include(paths: BytePath[]): void {
    for (const path of paths) if (this.top) include(this.top, path);
  }

  async openRepository(): Promise<Repository> {
    if (this.repository?.identity !== repositoryIdentity(this.root)) {
      await this.repository?.close();
      this.repository = await Repository.open(this.root, this.objects.dir);
    }
    return this.repository;
  }

  async close(): Promise<void> {
    this.watcher.close();
    await this.repository?.close();
    if (this.top) await saveListing(this.objects, this.root, this.top);
    this.top = undefined;
  }

  private identify(): string {
    const stats = statSync(this.root, { throwIfNoEntry: false });
    const folder = stats?.isDirectory() ? `${stats.dev} ${stats.ino}` : undefined;
    if (folder !== this.basis.folder) this.watcher.reset();
    if (!folder) throw new Refusal(`The folder ${this.root} no longer exists.`);
    return folder;
  }

  private async update(folder: string, full: boolean): Promise<Capture> {
    const { objects, options } = this;
    const changed = await this.watcher.drain();
    const first = !this.top;
    const top = (this.top ??= (await loadListing(objects, this.root, this.needs)) ?? newDirectory());

    const repository = await this.openRepository();

    const basis = { rules: await repository.outsideRules(), maxFileBytes: options.maxFileBytes(), folder };
    const rejudge = first || basis.rules !== this.basis.rules;
    // Without events, even the folder itself may be another than the one that git is running in.
    if (rejudge || !changed) await repository.forgetRules();
    if (!changed) top.look = Look.afresh;
    else if (full || basis.maxFileBytes !== this.basis.maxFileBytes) top.look = Math.max(top.look, Look.everything);
    this.basis = basis;
    for (const [path, replaced] of changed ?? []) markChanged(top, path, replaced);
    for (const path of this.distrusted) markChanged(top, path, true);
    this.distrusted = new Set();

    const writer = new ObjectWriter(objects);
    const scan = new Scan({
      root: this.root,
      store: toBytes(relative(this.root, objects.dir).replaceAll(sep, '/')),
      repository,
      writer,
      maxFileBytes: basis.maxFileBytes,
      number: this.captures,
      settled: this.settled,
      watch: (dir, afresh) => this.watcher.watch(dir, afresh),
      unwatch: (dir) => this.watcher.unwatch(dir),
      distrust: (path) => this.distrusted.add(path),
      onProgress: (progress) => {
        this.showingProgress ||= progress.total >= PROGRESS_FROM;
        if (this.showingProgress) options.onProgress(progress);
      },
    });
    await scan.run(top, rejudge);
    const position = await repository.position();
    const describe = async () => {
      const summary = await summarise(top, writer, this.permissions);
      const nested = await this.nested.read(summary, full);
      const known = this.last?.summary === summary ? this.last.snapshot : undefined;
      const same = known?.position === position && known.nested === nested;
      return { summary, snapshot: same ? known : toSnapshot(summary, position, nested) };
    };

    let { summary, snapshot } = await describe();
    const missed = [
      ...(await this.trackedButIgnored(repository, summary, snapshot, scan.rulesChanged)),
      ...(await this.capturedButIgnored(snapshot)),
    ];
    if (missed.length > 0) {
      this.include(missed);
      await scan.run(top, false);
      ({ summary, snapshot } = await describe());
    }

    if (this.last?.snapshot !== snapshot) this.last = { id: await writeSnapshot(writer, snapshot), snapshot, summary };
    if (first) await saveListing(objects, this.root, top);
    return this.last;
  }

  /** Ignore rules do not apply to what git tracks, here or in a nested repository. */
  private async trackedButIgnored(repository: Repository, summary: Summary, snapshot: Snapshot, rulesChanged: boolean) {
    if (rulesChanged) repository.forgetTracked();
    if (snapshot.unseen.size === 0) return [];
    let nested = summary.remarks.filter((remark) => 'repository' in remark).map(({ path }) => path);
    if (nested.length > 0) {
      const withUnseen = new Set([...snapshot.unseen.keys()].flatMap(ancestorsOf));
      nested = nested.filter((dir) => withUnseen.has(dir));
    }
    const missed = [];
    for (const dir of ['', ...nested]) {
      for (const path of await repository.trackedPaths(dir)) {
        if (whyUnseen(snapshot, path) === 'ignored') missed.push(path);
      }
    }
    return missed;
  }

  /**
   * A directory can go during one provisional capture and be back, ignored, for the next. Its files have to be looked
   * for, or the turn could not tell that they were deleted.
   */
  private async capturedButIgnored(snapshot: Snapshot): Promise<BytePath[]> {
    const earlier = this.lastSettled?.snapshot;
    if (!earlier || this.captures === this.settled + 1) return [];
    const findEntry = entryFinder(this.objects, earlier.files);
    const missed = [];
    for (const [path, reason] of snapshot.unseen) {
      if (reason !== 'ignored' || !path.endsWith('/') || earlier.unseen.has(path)) continue;
      const entry = await findEntry(path.slice(0, -1));
      if (entry?.mode !== MODE.tree) continue;
      for (const file of await diffTrees(this.objects, EMPTY_TREE, entry.id)) missed.push(path + file.path);
    }
    return missed;
  }

  /** What is written to an ignored file, or anywhere in an ignored directory, changes no snapshot. */
  private matters(path: BytePath, replaced: boolean): boolean {
    const { entry, exact } = this.top ? find(this.top, path) : {};
    if (entry?.kind !== 'unseen' || entry.reason !== 'ignored') return true;
    return exact ? replaced || path.endsWith('.gitignore') : !entry.directory;
  }
}
