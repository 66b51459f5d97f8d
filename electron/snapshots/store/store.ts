import { existsSync } from 'node:fs';
import { mkdir, readdir, rm, stat, writeFile } from 'node:fs/promises';
import { join, resolve } from 'node:path';
import type {
  FileChange,
  FileContent,
  FileDiff,
  FileVersion,
  Hunk,
  NotCovered,
  OtherChange,
} from '../../../shared/snapshots';
import { toBytes, toText, type BytePath } from '../../base/byte-paths';
import { SharedLock } from '../../base/scheduling';
import { Serial } from '../../base/serial';
import { storeGit } from '../../git';
import type { TrackOptions } from '../capture/capturer';
import { pruneListings } from '../capture/listing-file';
import { hasBytelessChange } from '../diff/byteless';
import { knownEdits, listChanges, makePatch, readContent, readImage } from '../diff/changes';
import { listGainedMetadata } from '../diff/gained-metadata';
import { listOtherChanges } from '../diff/other-changes';
import { readDiff } from '../diff/file-diff';
import { fileHasher } from '../diff/file-hasher';
import type { History, Span } from '../history/history';
import { MARKER_SIZE } from '../merge/merge';
import { emptiedFolders, strandedFiles } from '../merge/moved-folders';
import { knownVersions, mergeParallelEdits, type ParallelEdit, type SnapshotEdits } from '../merge/parallel-edits';
import { prefixOf, readExtras, withPrefix } from '../objects/bundle';
import { Collector } from '../objects/collector';
import { collectGarbage, sizeOf } from '../objects/garbage';
import { Leases } from '../objects/leases';
import { listHunks, readLines } from '../objects/lines';
import { ObjectWriter } from '../objects/object-writer';
import { Damaged, isObjectId, Objects } from '../objects/objects';
import { Permissions } from '../objects/permissions';
import { Refs } from '../objects/refs';
import { repositoryIds, type RepositoryId } from '../objects/repository-ids';
import { readSnapshot, writeSnapshot, type Position, type Snapshot } from '../objects/snapshot';
import { fileFinder } from '../objects/trees';
import { JournalledRestore, type Recovery } from '../restore/journal';
import { Rehearsal } from '../restore/rehearsal';
import type { SnapshotRange } from '../restore/restore';
import { Folder } from './folder';
import { FolderSet } from './folder-set';
import { readLayout, type Layout } from './layout';
import { unseenChanges } from './unseen-changes';
import { applyMetadata } from './metadata';
import { withFiles, type NewFile } from './with-files';

/** One engine owns a store, so any lock or temporary file that it finds at the start was left by a crash. */
async function removeLeftovers(dir: string): Promise<void> {
  const names = await readdir(dir);
  // A store from before its format was pinned may have a reftable.
  for (const folder of ['refs', 'reftable', 'journal'].filter((name) => names.includes(name))) {
    for (const name of await readdir(join(dir, folder), { recursive: true })) names.push(join(folder, name));
  }
  const leftovers = names.filter((name) => /\.(lock|new)$/.test(name));
  await Promise.all(leftovers.map((name) => rm(join(dir, name), { force: true })));
}

/** The snapshots of one project, in a bare repository of their own. */
export class Store {
  private readonly refs: Refs;
  /** Shared by all that reads or writes objects; garbage collection takes it alone to delete them. */
  private readonly lock = new SharedLock();
  private readonly collections = new Serial();
  private readonly folders = new Set<Folder>();
  private readonly leases = new Leases();
  private collector?: Collector;

  private constructor(
    private readonly objects: Objects,
    private readonly permissions: Permissions,
  ) {
    this.refs = new Refs(objects.git);
  }

  /** Creates the store if it is absent. */
  static async open(path: string): Promise<Store> {
    const dir = resolve(path);
    // Private, since snapshots hold untracked files.
    await mkdir(dir, { recursive: true, mode: 0o700 });
    const git = storeGit(dir);
    if (!existsSync(join(dir, 'journal'))) await git.run(['init', '--bare', '--template=', '--object-format=sha1']);
    await rm(join(dir, 'cookies'), { recursive: true, force: true });
    for (const name of ['cookies', 'listings', 'info', 'journal']) await mkdir(join(dir, name), { recursive: true });
    const attributes = join(dir, 'info', 'attributes');
    if (!existsSync(attributes))
      await writeFile(attributes, `* conflict-marker-size=${MARKER_SIZE}\n`, { flush: true });
    await removeLeftovers(dir);
    const objects = new Objects(dir, git);
    await objects.removePartialPacks();
    // HEAD is written once, with the permissions of any new file.
    return new Store(objects, new Permissions((await stat(join(dir, 'HEAD'))).mode & 0o666));
  }

  /** Whether `recover` may have work in the store at `path`, found without opening it. */
  static async hasJournalEntries(path: string): Promise<boolean> {
    return (await readdir(join(path, 'journal')).catch(() => [])).length > 0;
  }

  /**
   * Finishes or rolls back the restores that a crash interrupted. Call it before `track`.
   * `happened` says whether a restore's `onApplied` had run, which decides for one of several folders.
   */
  recover(happened: (id: string) => boolean = () => false): Promise<Recovery[]> {
    return this.lock.shared(async () => {
      const recoveries = [];
      for (const restore of await JournalledRestore.inPlace(this.objects))
        recoveries.push(await restore.recover(happened));
      return recoveries;
    });
  }

  /** One folder for each root. It starts watching with its first capture. */
  track(root: string, options: TrackOptions): Folder {
    const { objects, permissions, lock, leases } = this;
    const onClose = () => this.folders.delete(folder);
    const folder: Folder = new Folder(resolve(root), { objects, permissions, lock, leases, onClose }, options);
    this.folders.add(folder);
    return folder;
  }

  combine(main: Folder, extras: Folder[]): FolderSet {
    return new FolderSet(this.objects, main, extras);
  }

  /** The snapshots of the extra folders in a snapshot, by their roots. */
  extras(snapshot: string): Promise<Map<string, string>> {
    return this.lock.shared(() => readExtras(this.objects, snapshot));
  }

  /** Names a snapshot `refs/turns/<session>/<name>`, in place of any that had the name. */
  keep(session: string, name: string, snapshot: string): Promise<void> {
    return this.lock.shared(async () => {
      if (!isObjectId(snapshot)) throw new Damaged();
      await this.refs.set(session, name, snapshot);
      // The ref `latest` moves on with the next change, while others may still be reading this snapshot.
      if (name !== 'latest') this.leases.end(snapshot);
    });
  }

  /** Keeps snapshots for a while, for a client that is showing them. */
  lease(...snapshots: string[]): void {
    for (const snapshot of snapshots) this.leases.grant(snapshot, 'long');
  }

  changes(from: string, to: string, most?: number): Promise<FileChange[]> {
    return this.eachFolder([from, to], async ([before, after], prefix) =>
      (await listChanges(this.objects, before!, after!, most)).map((change) => withPrefix(prefix, change)),
    );
  }

  otherChanges(from: string, to: string): Promise<OtherChange[]> {
    return this.eachFolder([from, to], async ([before, after], prefix) =>
      (await listOtherChanges(this.objects, this.permissions, [before!, after!])).map((one) => withPrefix(prefix, one)),
    );
  }

  /** Whether any change could have been made with no bytes written, as by `rm`, `mv`, `touch` or `chmod`. */
  async hasBytelessChange(from: string, to: string): Promise<boolean> {
    const inFiles = await this.eachFolder([from, to], async ([before, after]) => [
      await hasBytelessChange(this.objects, before!, after!),
    ]);
    return inFiles.includes(true) || (await this.otherChanges(from, to)).length > 0;
  }

  /** In the main folder. */
  gainedMetadata(from: string, to: string): Promise<OtherChange[]> {
    const { objects } = this;
    return this.lock.shared(async () =>
      listGainedMetadata(objects, await readSnapshot(objects, from), await readSnapshot(objects, to)),
    );
  }

  /** The main folder's edits by path, with no renames found or lines counted, and where its repository stood after. */
  edits(from: string, to: string): Promise<SnapshotEdits> {
    const { objects } = this;
    return this.lock.shared(async () => {
      const after = await readSnapshot(objects, to);
      const { edits } = await knownEdits(objects, await readSnapshot(objects, from), after);
      const emptied = await emptiedFolders(objects, after.files, edits);
      const versionsOf = (paths: BytePath[]) => this.lock.shared(() => knownVersions(objects, after, paths));
      return { edits: new Map(edits.map((edit) => [edit.path, edit])), emptied, position: after.position, versionsOf };
    });
  }

  mergeParallelEdits(ours: ParallelEdit[], theirs: ParallelEdit[]): ReturnType<typeof mergeParallelEdits> {
    return this.lock.shared(() => mergeParallelEdits(this.objects, ours, theirs));
  }

  strandedFiles(moves: ParallelEdit[], added: ParallelEdit[]): Promise<BytePath[]> {
    return this.lock.shared(() => strandedFiles(this.objects, moves, added));
  }

  /** For comparing `blobs` with the ids of the repository from which the id `sample` comes. */
  repositoryIds(sample: string, blobs: string[]): Promise<RepositoryId> {
    return this.lock.shared(() => repositoryIds(this.objects, sample, blobs));
  }

  /** A patch of the main folder that `git apply` takes, binaries included. */
  patch(from: string, to: string, file?: string): Promise<Buffer> {
    const { objects } = this;
    return this.lock.shared(async () =>
      makePatch(objects, await readSnapshot(objects, from), await readSnapshot(objects, to), file),
    );
  }

  file(blob: string): Promise<FileContent> {
    return this.lock.shared(() => readContent(this.objects, blob));
  }

  /** What a snapshot holds at a path of the main folder. */
  version(snapshot: string, path: string): Promise<FileVersion | null> {
    const { objects } = this;
    return this.lock.shared(async () =>
      fileFinder(objects, (await readSnapshot(objects, snapshot)).files)(toBytes(path)),
    );
  }

  /** A file's raw content, whatever its size. */
  bytes(blob: string): Promise<Buffer> {
    return this.lock.shared(() => this.objects.read('blob', blob));
  }

  /** The commit that was checked out when a snapshot was taken. */
  async head(snapshot: string): Promise<string | null> {
    return (await this.position(snapshot)).head;
  }

  async position(snapshot: string): Promise<Position> {
    return (await this.lock.shared(() => readSnapshot(this.objects, snapshot))).position;
  }

  /** Equal for snapshots whose files are equal, whatever was committed or ignored in between. */
  async content(snapshot: string): Promise<string> {
    const { objects } = this;
    return this.lock.shared(async () => {
      const parts = [snapshot, ...(await readExtras(objects, snapshot)).values()];
      return (await Promise.all(parts.map((id) => readSnapshot(objects, id)))).map(({ files }) => files).join(' ');
    });
  }

  fileHasher(): ReturnType<typeof fileHasher> {
    const hashIn = fileHasher(this.objects);
    return (snapshot, file) => this.lock.shared(() => hashIn(snapshot, file));
  }

  diff(before: string | null, after: string | null, whole: boolean): Promise<FileDiff> {
    return this.lock.shared(() => readDiff(this.objects, [before, after], whole));
  }

  image(blob: string): Promise<string | null> {
    return this.lock.shared(() => readImage(this.objects, blob));
  }

  /** A blob's lines, one character a byte. A missing version has none. */
  lines(blob: string | undefined): Promise<string[]> {
    return this.lock.shared(() => readLines(this.objects, blob));
  }

  hunks(before: string, after: string): Promise<Hunk[]> {
    return this.lock.shared(() => listHunks(this.objects, before, after));
  }

  /** The paths that the main folder's snapshot holds by name only. */
  async unseenPaths(snapshot: string): Promise<BytePath[]> {
    return [...(await this.lock.shared(() => readSnapshot(this.objects, snapshot))).unseen.keys()];
  }

  notCovered(snapshot: string): Promise<NotCovered[]> {
    return this.eachFolder([snapshot], async ([one], prefix) =>
      [...one!.unseen].flatMap(([path, reason]) =>
        reason === 'ignored' || one!.reproducible.has(path) ? [] : { path: prefix + toText(path), reason },
      ),
    );
  }

  /** The submodules and nested repositories, by their paths. */
  nestedRepositories(snapshot: string): Promise<string[]> {
    return this.eachFolder([snapshot], async ([one], prefix) =>
      [...one!.nested.keys()].map((dir) => prefix + toText(dir)),
    );
  }

  /**
   * Each folder's ignored and other unread paths, apart from files that a tool can make again. `presumed` are the
   * directories in which all could be made again when they were last looked at, which no watcher keeps up to date.
   */
  ignoredPaths(snapshot: string) {
    return this.eachFolder([snapshot], async ([one], prefix) => {
      const { unseen, reproducible } = one!;
      const directories = [...unseen.keys()].filter((path) => path.endsWith('/'));
      const files = [...unseen.keys()].filter((path) => !path.endsWith('/') && !reproducible.has(path));
      const notIgnored = [...unseen].flatMap(([path, why]) =>
        why === 'too-large' || why === 'unreadable' ? path : [],
      );
      const presumed = directories.filter((path) => reproducible.has(path));
      return [{ prefix, directories, files, presumed, notIgnored }];
    });
  }

  /** What happened between two snapshots to paths that one of them holds by name only. */
  unseenChanges(from: string, to: string): Promise<NotCovered[]> {
    return this.eachFolder([from, to], async ([before, after], prefix) =>
      (await unseenChanges(this.objects, before!, after!)).map((entry) => withPrefix(prefix, entry)),
    );
  }

  /** Answers a question about a session's history that has led to `now`, without reading or locking its folders. */
  withHistory<T>(root: string, history: History, now: string, ask: (rehearsal: Rehearsal) => Promise<T>): Promise<T> {
    const { objects, permissions } = this;
    return this.lock.shared(async () => ask(await Rehearsal.at({ root, objects, permissions }, history, now)));
  }

  /** The main folder's snapshot as it would be with `spans` reversed, in that order. Null if that conflicts. */
  reversed(root: string, history: History, spans: SnapshotRange[], now: string): Promise<string | null> {
    return this.withHistory(root, history, now, async (rehearsal) => {
      const attempt = await rehearsal.attempt(spans);
      if ('files' in attempt) return null;
      return this.leases.grant(await writeSnapshot(new ObjectWriter(this.objects), attempt.now[0]!), 'long');
    });
  }

  /** A span's `pre`, with all that came in during it by a pull, merge or rebase. It holds the main folder alone. */
  ownStart(root: string, history: History, span: Omit<Span, 'by'>): Promise<string> {
    return this.withHistory(root, history, span.post, async (rehearsal) => {
      const own = await rehearsal.ownStart(span);
      return own ? this.leases.grant(own.pre, 'long') : span.pre;
    });
  }

  /** The main folder's snapshot with some files replaced, or removed by a null. */
  withFiles(snapshot: string, files: Map<string, NewFile | null>): Promise<string> {
    return this.lock.shared(async () => this.leases.grant(await withFiles(this.objects, snapshot, files), 'long'));
  }

  layout(snapshot: string): Promise<Layout> {
    const { objects, permissions } = this;
    return this.lock.shared(async () => readLayout(objects, permissions, await readSnapshot(objects, snapshot)));
  }

  applyMetadata(snapshot: string, root: string): Promise<void> {
    const { objects, permissions } = this;
    return this.lock.shared(async () =>
      applyMetadata(objects, permissions, await readSnapshot(objects, snapshot), root),
    );
  }

  /** Drops a session's names. Its snapshots go with the next garbage collection. */
  forget(session: string): Promise<void> {
    this.leases.endExcept(this.folders);
    return this.lock.shared(() => this.refs.drop(session));
  }

  /** From now on the store is collected and packed as it grows. */
  collectByGrowth(): void {
    const collector = (this.collector = new Collector(this.objects.dir, (signal) => this.collect(signal)));
    this.objects.onGrowth = (bytes) => collector.grew(bytes);
    collector.start().catch(console.error);
  }

  get isCollecting(): boolean {
    return !!this.collector?.isBusy;
  }

  async stopCollecting(): Promise<void> {
    await this.collector?.stop();
  }

  async collectGarbage(): Promise<void> {
    await this.collect();
    await this.collector?.settle();
  }

  private collect(signal?: AbortSignal): Promise<void> {
    return this.collections.run(async () => {
      await collectGarbage(this.objects, this.lock, signal, async () => {
        await this.refs.release();
        return [
          ...[...this.folders].flatMap((folder) => folder.needs),
          ...this.leases.current(),
          ...(await JournalledRestore.inPlace(this.objects)).map(({ entry }) => entry.safety),
          ...(await this.refs.snapshots()),
        ];
      });
      await pruneListings(this.objects, (await this.refs.snapshots()).length === 0);
    });
  }

  /** Bytes on disk. */
  size(): Promise<number> {
    return sizeOf(this.objects.dir);
  }

  /** Waits for running work, and closes the folders too. */
  async close(): Promise<void> {
    await this.stopCollecting();
    await Promise.all([...this.folders].map((folder) => folder.close()));
    await this.collections.run(() =>
      this.lock.exclusive(() => Promise.all([this.objects.release(), this.refs.release()])),
    );
  }

  /** Visits the main folder, and then each extra folder that all of the snapshots hold. */
  private eachFolder<T>(ids: string[], visit: (snapshots: Snapshot[], prefix: string) => Promise<T[]>): Promise<T[]> {
    const read = (parts: string[]) => Promise.all(parts.map((id) => readSnapshot(this.objects, id)));
    return this.lock.shared(async () => {
      const results = [await visit(await read(ids), '')];
      const extras = await Promise.all(ids.map((id) => readExtras(this.objects, id)));
      for (const root of extras[0]?.keys() ?? []) {
        const parts = extras.flatMap((byRoot) => byRoot.get(root) ?? []);
        if (parts.length === ids.length) results.push(await visit(await read(parts), prefixOf(root)));
      }
      return results.flat();
    });
  }
}
