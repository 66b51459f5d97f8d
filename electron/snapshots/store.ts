import { existsSync } from 'node:fs';
import { mkdir, readdir, rm, stat } from 'node:fs/promises';
import { join, resolve } from 'node:path';
import type { FileChange, FileContent, NotCovered } from '../../shared/snapshots';
import type { TrackOptions } from './capturer';
import { listChanges, makePatch, readContent } from './changes';
import { Folder } from './folder';
import { collectGarbage, sizeOf } from './garbage';
import { Git } from './git';
import { JournalledRestore, type Recovery } from './journal';
import { pruneListings } from './listing-file';
import { Damaged, isObjectId, Objects } from './objects';
import { toText } from './paths';
import { Permissions } from './permissions';
import { Refs } from './refs';
import { Queue, SharedLock } from './scheduling';
import { readSnapshot, type Snapshot } from './snapshot';

/** One engine owns a store, so any lock or temporary file that it finds at the start was left by a crash. */
async function removeLeftovers(dir: string): Promise<void> {
  const leftovers = [
    ...(await readdir(dir)),
    ...(await readdir(join(dir, 'refs'), { recursive: true })).map((name) => join('refs', name)),
    ...(await readdir(join(dir, 'journal'))).map((name) => join('journal', name)),
  ].filter((name) => /\.(lock|new)$/.test(name));
  await Promise.all(leftovers.map((name) => rm(join(dir, name), { force: true })));
}

/** The snapshots of one project, in a bare repository of their own. */
export class Store {
  private readonly refs: Refs;
  /** Shared by all that reads or writes objects; garbage collection takes it alone to delete them. */
  private readonly lock = new SharedLock();
  private readonly collections = new Queue();
  private readonly folders = new Set<Folder>();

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
    const git = Git.forStore(dir);
    if (!existsSync(join(dir, 'journal'))) await git.run(['init', '--bare', '--template=', '--object-format=sha1']);
    await rm(join(dir, 'cookies'), { recursive: true, force: true });
    for (const name of ['cookies', 'listings', 'journal']) await mkdir(join(dir, name), { recursive: true });
    await removeLeftovers(dir);
    const objects = new Objects(dir, git);
    await objects.removePartialPacks();
    // HEAD is written once, with the permissions of any new file.
    return new Store(objects, new Permissions((await stat(join(dir, 'HEAD'))).mode & 0o666));
  }

  /** Finishes or rolls back the restores that a crash interrupted. Call it before `track`. */
  recover(): Promise<Recovery[]> {
    return this.lock.shared(async () => {
      const recoveries = [];
      for (const restore of await JournalledRestore.unfinished(this.objects)) recoveries.push(await restore.settle());
      return recoveries;
    });
  }

  /** One folder for each root. It starts watching with its first capture. */
  track(root: string, options: TrackOptions): Folder {
    const { objects, permissions, lock } = this;
    const onClose = () => this.folders.delete(folder);
    const folder: Folder = new Folder(resolve(root), { objects, permissions, lock, onClose }, options);
    this.folders.add(folder);
    return folder;
  }

  /** Names a snapshot `refs/turns/<session>/<name>`, in place of any that had the name. */
  keep(session: string, name: string, snapshot: string): Promise<void> {
    return this.lock.shared(async () => {
      if (!isObjectId(snapshot)) throw new Damaged();
      await this.refs.set(session, name, snapshot);
      for (const folder of this.folders) folder.kept(snapshot);
    });
  }

  changes(from: string, to: string): Promise<FileChange[]> {
    return this.compare(from, to, listChanges);
  }

  /** A patch that `git apply` takes, binaries included. */
  patch(from: string, to: string): Promise<Buffer> {
    return this.compare(from, to, makePatch);
  }

  file(blob: string): Promise<FileContent> {
    return this.lock.shared(() => readContent(this.objects, blob));
  }

  async notCovered(snapshot: string): Promise<NotCovered[]> {
    const { unseen } = await this.lock.shared(() => readSnapshot(this.objects, snapshot));
    return [...unseen].flatMap(([path, reason]) => (reason === 'ignored' ? [] : [{ path: toText(path), reason }]));
  }

  /** Drops a session's names. Its snapshots go with the next garbage collection. */
  forget(session: string): Promise<void> {
    return this.lock.shared(() => this.refs.drop(session));
  }

  collectGarbage(): Promise<void> {
    return this.collections.run(async () => {
      await collectGarbage(this.objects, this.lock, async () => {
        await this.refs.release();
        return [
          ...[...this.folders].flatMap((folder) => folder.inUse()),
          ...(await JournalledRestore.unfinished(this.objects)).map(({ entry }) => entry.safety),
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
    await Promise.all([...this.folders].map((folder) => folder.close()));
    await this.collections.run(() =>
      this.lock.exclusive(() => Promise.all([this.objects.release(), this.refs.release()])),
    );
  }

  private compare<T>(from: string, to: string, how: (objects: Objects, from: Snapshot, to: Snapshot) => Promise<T>) {
    const { objects } = this;
    return this.lock.shared(async () =>
      how(objects, await readSnapshot(objects, from), await readSnapshot(objects, to)),
    );
  }
}
