import { statSync } from 'node:fs';
import { join, relative, sep } from 'node:path';
import { ancestorsOf, toBytes, type BytePath } from '../../base/byte-paths';
import { shrinkHeap } from '../../base/heap';
import { messageOf, Refusal } from '../../base/refusal';
import { ObjectWriter } from '../objects/object-writer';
import type { Objects } from '../objects/objects';
import type { Permissions } from '../objects/permissions';
import { asLinks, whyUnseen, writeSnapshot, type Position, type Snapshot } from '../objects/snapshot';
import { FreshCheckout } from './fresh-checkout';
import { findPipe, gitDirsOf, repositoryIdentity } from './git-files';
import type { IgnoredFile } from './ignored-walk';
import { IgnoredWatches } from './ignored-watches';
import {
  find,
  markChanged,
  newDirectory,
  raiseScanDepth,
  ScanDepth,
  summarise,
  type Directory,
  type Summary,
} from './listing';
import { listingFileOf, loadListing, saveListing } from './listing-file';
import { MovedInDetector } from './moved-in';
import { NestedPositions } from './nested';
import { Repository } from './repository';
import { Scan } from './scan';
import { SpanFile } from './span-file';
import { findRewritten, sweep } from './sweep';
import { Tracked } from './tracked';
import { Watcher } from './watcher';
import { Withheld } from './withheld';

/** A capture with fewer files to read is over too soon to show. */
const PROGRESS_FROM = 500;
/** A scan of this many new files leaves tens of megabytes of garbage. */
const SHRINK_FROM = 50_000;

export interface TrackOptions {
  /** Recent snapshots of this folder, newest first. The listing starts from the first that still exists. */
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
 * A `full` capture compares every file with the disk, whatever the watcher says. A `peek` is no turn's start or end.
 * One that goes `ahead` only prepares the first.
 */
type CaptureKind = 'ordinary' | 'full' | 'peek' | 'ahead';

function toSnapshot({ tree, attributes, metadata }: Summary, position: Position, nested: Snapshot['nested']): Snapshot {
  const snapshot: Snapshot = {
    files: tree,
    attributes,
    directoryAttributes: new Map(),
    unseen: new Map(),
    known: new Set(),
    reproducible: new Set(),
    movedIn: new Map(),
    permissions: new Map(),
    links: asLinks(metadata.flatMap((item) => ('link' in item ? [[item.path, item.link]] : []))),
    position,
    nested,
  };
  for (const item of metadata) {
    if ('unseen' in item) {
      snapshot.unseen.set(item.path, item.unseen);
      if (item.reproducible) snapshot.reproducible.add(item.path);
    } else if ('bits' in item) snapshot.permissions.set(item.path, item.bits);
    else if ('movedIn' in item) snapshot.movedIn.set(item.path, item.movedIn);
    else if ('attributes' in item) snapshot.directoryAttributes.set(item.path, item.attributes);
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
  private distrusted = new Set<BytePath>();
  private withheld: Withheld;
  /** The files whose last change no event announced. */
  private readonly silent = new Set<BytePath>();
  private readonly tracked = new Tracked();
  private readonly movedInDetector = new MovedInDetector();
  private readonly spanFile: SpanFile;
  private readonly watcher: Watcher;
  private readonly ignoredWatches: IgnoredWatches;
  private readonly nested: NestedPositions;
  /** What the last sweep found changed under the same stat data, with the ctimes. */
  private rewritten = new Map<BytePath, number>();
  private showingProgress = false;
  private filesScanned = 0;
  /** What a set-up adds to a fresh checkout belongs to the first capture, and was not moved in. */
  private awaitsFirst = false;

  constructor(
    private readonly root: string,
    private readonly objects: Objects,
    private readonly permissions: Permissions,
    private readonly options: TrackOptions,
  ) {
    this.withheld = new Withheld(root);
    this.spanFile = new SpanFile(`${listingFileOf(objects, root)}.span`);
    this.nested = new NestedPositions(root);
    this.watcher = new Watcher({
      root,
      scratch: join(objects.dir, 'cookies'),
      recursive: process.platform === 'darwin' || process.platform === 'win32',
      matters: (path, replaced) => this.matters(path, replaced),
      onChange: () => options.onChange(),
    });
    this.ignoredWatches = new IgnoredWatches(root, this.watcher, () => this.top);
  }

  /** The snapshots whose objects the listing counts on. */
  get needs(): string[] {
    return this.last ? [this.last.id] : this.options.previous;
  }

  /** Takes the listing of a worktree that git is `writing`. Says whether it could. Nothing else may write until then. */
  async listCheckout(writing: Promise<unknown>): Promise<boolean> {
    const folder = (this.basis.folder = this.identify());
    const repository = await this.openRepository();
    if (this.top || (await repository.ignoresCase()) || (await repository.hasCheckoutHooks())) return false;
    const maxFileBytes = this.options.maxFileBytes();
    const checkout = new FreshCheckout(this.root, this.objects, this.permissions);
    const rules = await repository.outsideRules();
    await checkout.readCommit(repository, maxFileBytes);
    await writing;
    const [index, filtered] = await Promise.all([repository.readIndex(), repository.filteredFiles()]);
    // A filter, like a hook, is a program that may have written anywhere before the watches began.
    if (!index?.isWhole || filtered.size > 0) return false;
    await this.watcher.drain();
    const [agrees] = await Promise.all([
      checkout.addStatData(index, (dir) => this.watcher.watch(dir, false)),
      this.tracked.follow(repository),
    ]);
    if (!agrees) return false;
    this.top = checkout.top;
    this.basis = { rules, maxFileBytes, folder };
    this.filesScanned = checkout.size;
    return true;
  }

  async capture(kind: CaptureKind): Promise<Capture> {
    const folder = this.identify();
    try {
      const startedAt = Date.now();
      const first = !this.top || this.awaitsFirst;
      if (kind === 'full') this.recheck([...(await this.findRewritten(async () => {})).keys()]);
      const capture = await this.update(folder, kind === 'full');
      this.awaitsFirst = kind === 'ahead';
      if (kind !== 'ahead' && (first || kind !== 'peek')) this.movedInDetector.startOver(startedAt);
      this.spanFile.save({ since: this.movedInDetector.since, identities: [...this.withheld.identities] });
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
  }

  /** Finds what the watcher has missed, beside any captures. The function that it gives shows that to the next one. */
  async sweep(giveWay: () => Promise<void>): Promise<() => void> {
    const differing = this.top ? await sweep(this.root, this.top, giveWay) : [];
    const rewritten = await this.findRewritten(giveWay);
    return () => {
      this.rewritten = rewritten;
      this.recheck([...rewritten.keys()]);
      if (!this.top) return;
      raiseScanDepth(this.top, ScanDepth.entries);
      for (const path of differing) markChanged(this.top, path, false);
    };
  }

  /** Has the next capture read these paths again, whatever the watcher and their stat data say. */
  recheck(paths: BytePath[]): void {
    if (!this.top) return;
    for (const path of new Set(paths.flatMap((one) => [one, ...ancestorsOf(one)]))) {
      const { entry } = find(this.top, path);
      if (entry?.kind === 'file') entry.stamp = '';
      markChanged(this.top, path, false);
    }
  }

  /** From then on, a write to settings in ignored directories is a change too. */
  async ignoredFiles(whole: boolean): Promise<IgnoredFile[]> {
    return this.last ? this.ignoredWatches.list(this.last.snapshot, whole) : [];
  }

  /** Whether no event announced the path's last change, which its ctime dates. */
  changedSilently(path: BytePath): boolean {
    return this.silent.has(path) && !this.rewritten.has(path);
  }

  /** Whether the last sweep found a write that has no time of its own, and may have come before `at`. */
  foundUndatedWrite(at: number): boolean {
    return [...this.rewritten.values()].some((notBefore) => notBefore < at);
  }

  /** Since when the directory at this path has been the same one. */
  placedAt(dir: BytePath): number {
    const { entry, exact } = this.top ? find(this.top, dir) : {};
    return exact && entry?.kind === 'directory' ? entry.placedAt : Infinity;
  }

  pipeInGit(): string | undefined {
    return [this.root, ...this.nested.roots].map((root) => findPipe(gitDirsOf(root))).find(Boolean);
  }

  async openRepository(): Promise<Repository> {
    if (this.repository?.identity !== repositoryIdentity(this.root)) {
      await this.repository?.close();
      this.repository = await Repository.open(this.root, this.objects.dir);
    }
    return this.repository;
  }

  /** Spares the next start from reading the files again. */
  private async save(): Promise<void> {
    if (this.top) await saveListing(this.objects, this.root, this.top);
  }

  /** What follows a first capture, and need not hold up its caller. */
  async tidyUp(): Promise<void> {
    await this.save();
    if (this.filesScanned >= SHRINK_FROM) await shrinkHeap().catch(console.error);
  }

  async close(): Promise<void> {
    this.watcher.close();
    await this.repository?.close();
    await this.save();
    this.top = undefined;
  }

  private async findRewritten(giveWay: () => Promise<void>) {
    return this.top ? findRewritten(this.root, this.top, giveWay) : new Map<BytePath, number>();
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
    const { top, before } = this.top ? { top: this.top, before: this.last?.snapshot } : await this.load();

    const earlier = this.repository;
    const repository = await this.openRepository();

    const basis = { rules: await repository.outsideRules(), maxFileBytes: options.maxFileBytes(), folder };
    const rejudge = first || repository !== earlier || basis.rules !== this.basis.rules;
    // Without events, even the folder itself may be another than the one that git is running in.
    if (rejudge || !changed) await repository.forgetRules();
    if (!changed) top.depth = ScanDepth.afresh;
    else if (full || basis.maxFileBytes !== this.basis.maxFileBytes)
      top.depth = Math.max(top.depth, ScanDepth.everything);
    this.basis = basis;
    for (const [path, replaced] of changed ?? []) {
      markChanged(top, path, replaced);
      this.silent.delete(path);
    }
    this.tracked.all = this.withheld.any;
    const retracked = await this.tracked.changes(repository);
    for (const path of retracked) markChanged(top, path, false);
    for (const path of this.distrusted) markChanged(top, path, true);
    this.distrusted = new Set();

    const writer = new ObjectWriter(objects);
    const scan = new Scan({
      root: this.root,
      store: toBytes(relative(this.root, objects.dir).replaceAll(sep, '/')),
      repository,
      objects,
      writer,
      maxFileBytes: basis.maxFileBytes,
      tracked: this.tracked,
      retracked,
      withheld: this.withheld,
      movedInDetector: this.movedInDetector,
      wasUnseen: (path) => !!before && !!whyUnseen(before, path),
      onNewContent: (path) => {
        if (!changed || first || changed.has(path) || ancestorsOf(path).some((dir) => changed.get(dir))) {
          this.silent.delete(path);
        } else this.silent.add(path);
      },
      watch: (dir, afresh) => this.watcher.watch(dir, afresh),
      unwatch: (dir) => this.watcher.unwatch(dir),
      distrust: (path) => this.distrusted.add(path),
      onProgress: (progress) => {
        this.filesScanned = Math.max(this.filesScanned, progress.total);
        this.showingProgress ||= progress.total >= PROGRESS_FROM;
        if (this.showingProgress) options.onProgress(progress);
      },
    });
    await scan.run(top, rejudge);
    const position = await repository.position();
    const summary = await summarise(top, writer, this.permissions);
    const nested = await this.nested.read(summary, full);
    const { last } = this;
    if (last?.summary === summary && last.snapshot.position === position && last.snapshot.nested === nested)
      return last;

    const snapshot = toSnapshot(summary, position, nested);
    this.last = { id: await writeSnapshot(writer, snapshot), snapshot, summary };
    const identities = summary.metadata.flatMap((item) => ('unseen' in item && item.identity) || []);
    this.withheld = new Withheld(this.root, snapshot.unseen, new Set(identities));
    return this.last;
  }

  private async load() {
    const loaded = await loadListing(this.objects, this.root, this.needs);
    const span = loaded && this.spanFile.load();
    this.movedInDetector.startOver(span?.since ?? 0);
    this.withheld = new Withheld(this.root, loaded?.snapshot.unseen, new Set(span?.identities));
    this.top = loaded?.top ?? newDirectory();
    return { top: this.top, before: loaded?.snapshot };
  }

  /** What is written to an ignored file, or anywhere in an ignored directory, changes no snapshot. Settings outdate checks. */
  private matters(path: BytePath, replaced: boolean): boolean {
    const { entry, exact } = this.top ? find(this.top, path) : {};
    if (entry?.kind !== 'unseen' || entry.reason === 'too-large' || entry.reason === 'unreadable') return true;
    if (this.ignoredWatches.matters(path, replaced)) return true;
    return exact ? replaced || path.endsWith('.gitignore') : !entry.directory;
  }
}
