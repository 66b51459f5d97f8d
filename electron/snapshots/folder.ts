import type { FileChange } from '../../shared/snapshots';
import { Refusal } from '../refusal';
import { Capturer, type Capture, type TrackOptions } from './capturer';
import { listChanges } from './changes';
import { historyHazard } from './history';
import { JournalledRestore } from './journal';
import { restoreNotes } from './notes';
import { ObjectWriter } from './object-writer';
import { Damaged, type Objects } from './objects';
import { findObstacle } from './obstacles';
import { toText } from './paths';
import type { Permissions } from './permissions';
import { planRestore } from './plan';
import { Queue, type SharedLock } from './scheduling';
import { listedDirectories, readSnapshot, whyUnseen, writeSnapshot } from './snapshot';

/** How long a snapshot that nobody keeps is safe from garbage collection. */
const UNKEPT_MS = 60 * 60 * 1000;

/** Undo reverses a turn, back matches a snapshot, and oops reverses a restore from its safety snapshot to its result. */
export type RestoreTarget =
  | { kind: 'reverse'; pre: string; post: string; file?: string }
  | { kind: 'match'; snapshot: string };

export type RestoreOutcome =
  | { status: 'preview' | 'done'; changes: FileChange[]; notes: string[] }
  | { status: 'conflict'; files: string[] }
  | { status: 'refused'; reason: string; forceable: boolean };

/** Neither callback runs for a dry run, or when nothing changes. */
export interface RestoreOptions {
  id: string;
  dryRun: boolean;
  force: boolean;
  /** Runs before the first write. */
  onPlanned(plan: { safety: string; result: string; changes: FileChange[] }): Promise<void>;
  /** Runs after the last write, before the journal entry is dropped. If it throws, the restore is rolled back. */
  onApplied(): Promise<void>;
}

interface StoreParts {
  objects: Objects;
  permissions: Permissions;
  lock: SharedLock;
  onClose(): void;
}

/** One folder on disk. Its captures and restores run one at a time. */
export class Folder {
  private readonly capturer: Capturer;
  private readonly queue = new Queue();
  /** When each snapshot was handed out, oldest first. */
  private readonly unkept = new Map<string, number>();
  private closed = false;

  constructor(
    private readonly root: string,
    private readonly store: StoreParts,
    options: TrackOptions,
  ) {
    this.capturer = new Capturer(root, store.objects, store.permissions, options);
  }

  /** Holds every write made before the call. An unchanged folder gives the same id. */
  capture(): Promise<string> {
    return this.inTurn(async () => this.handOut((await this.capturer.capture('ordinary')).id));
  }

  /**
   * A capture for a live view of a running turn. Files that only such captures have seen do not stay captured once they
   * are ignored, as when an agent installs packages before it writes `.gitignore`.
   */
  peek(): Promise<string> {
    return this.inTurn(async () => this.handOut((await this.capturer.capture('provisional')).id));
  }

  /** Throws a `Refusal` if a snapshot is damaged or a write fails, which may be after `onPlanned`. */
  restore(target: RestoreTarget, options: RestoreOptions): Promise<RestoreOutcome> {
    return this.inTurn(async () => {
      await this.settleEarlier();
      try {
        return await this.restoreFrom(await this.capturer.capture('full'), target, options);
      } catch (error) {
        if (error instanceof Damaged) this.capturer.distrustListing();
        throw error;
      }
    });
  }

  close(): Promise<void> {
    return this.queue.run(async () => {
      if (this.closed) return;
      this.closed = true;
      await this.capturer.close();
      this.store.onClose();
    });
  }

  /** The snapshots that garbage collection must keep, though no ref may name them. */
  inUse(): string[] {
    return [...this.capturer.needs, ...this.unkept.keys()];
  }

  /** A ref names this snapshot now, and decides how long it lives. */
  kept(snapshot: string): void {
    this.unkept.delete(snapshot);
  }

  private inTurn<T>(job: () => Promise<T>): Promise<T> {
    return this.queue.run(() => {
      if (this.closed) throw new Refusal(`Snapshots of ${this.root} have stopped, since its sessions are closed.`);
      return this.store.lock.shared(job);
    });
  }

  private handOut(snapshot: string): string {
    for (const [id, at] of this.unkept) {
      if (Date.now() - at < UNKEPT_MS) break;
      this.unkept.delete(id);
    }
    this.unkept.delete(snapshot);
    this.unkept.set(snapshot, Date.now());
    return snapshot;
  }

  /** A restore that could not be rolled back must not be rolled back later over a newer one. */
  private async settleEarlier(): Promise<void> {
    for (const earlier of await JournalledRestore.unfinished(this.store.objects, this.root)) {
      const { problem } = await earlier.settle();
      if (earlier.isHalfDone) throw new Refusal(problem);
    }
  }

  private async restoreFrom(safety: Capture, target: RestoreTarget, options: RestoreOptions): Promise<RestoreOutcome> {
    const { root, capturer } = this;
    const { objects, permissions } = this.store;
    const now = safety.snapshot;
    const reversal =
      target.kind === 'match'
        ? { pre: await readSnapshot(objects, target.snapshot), post: now, now }
        : {
            pre: await readSnapshot(objects, target.pre),
            post: await readSnapshot(objects, target.post),
            now,
            file: target.file,
          };

    const plan = await planRestore({ root, objects, permissions }, reversal);
    if ('conflicts' in plan) return { status: 'conflict', files: plan.conflicts.map(toText) };
    const { steps } = plan;
    const status = options.dryRun ? 'preview' : 'done';
    const notes = restoreNotes(reversal, plan);
    if (steps.length === 0) return { status, changes: [], notes };

    const obstacle = await findObstacle(root, steps);
    if (obstacle) return { status: 'refused', reason: obstacle, forceable: false };
    if (!options.force) {
      const positions = { pre: reversal.pre.position, post: reversal.post.position, now: now.position };
      const hazard = await historyHazard((await capturer.openRepository()).git, positions, plan.reversed);
      if (hazard) return { status: 'refused', reason: hazard, forceable: true };
    }
    const changes = await listChanges(objects, now, plan.result);
    if (options.dryRun) return { status, changes, notes };

    const written = steps.filter(({ after }) => after).map(({ path }) => path);
    const inIgnored = written.filter((path) => whyUnseen(now, path));
    if (inIgnored.length > 0) {
      // The safety snapshot has to know that these were absent, or an oops could not take them away again.
      capturer.include(inIgnored);
      const closer = await capturer.capture('ordinary');
      if (closer.id !== safety.id) return this.restoreFrom(closer, target, options);
    }

    const result = this.handOut(await writeSnapshot(new ObjectWriter(objects), plan.result));
    const directories = { before: listedDirectories(now), after: listedDirectories(reversal.pre) };
    const entry = { id: options.id, root, safety: this.handOut(safety.id), steps, directories };
    await JournalledRestore.create(objects, entry).run({
      onPlanned: () => options.onPlanned({ safety: safety.id, result, changes }),
      onApplied: () => options.onApplied(),
    });
    capturer.include(written);
    return { status, changes, notes };
  }
}
