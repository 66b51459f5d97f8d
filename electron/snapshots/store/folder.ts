import { Refusal } from '../../base/refusal';
import type { SharedLock } from '../../base/scheduling';
import { Serial } from '../../base/serial';
import type { IgnoredFile } from '../capture/ignored-walk';
import { Capturer, type TrackOptions } from '../capture/capturer';
import type { Leases } from '../objects/leases';
import { Damaged, type Objects } from '../objects/objects';
import type { Permissions } from '../objects/permissions';
import { JournalledRestore } from '../restore/journal';
import { prepareRestore } from '../restore/prepare';
import {
  carryOut,
  movesOf,
  type PreparedRestore,
  type RestoreMove,
  type RestoreOptions,
  type RestoreOutcome,
  type RestoreTarget,
} from '../restore/restore';
import type { AmendContext } from './amend';

interface StoreParts {
  objects: Objects;
  permissions: Permissions;
  lock: SharedLock;
  leases: Leases;
  onClose(): void;
}

declare const isHeld: unique symbol;

/** A folder with no other capture or restore under way. Only `Folder.hold` gives one. */
export type HeldFolder = Folder & { readonly [isHeld]: true };

/** One folder on disk. Its captures and restores run one at a time. */
export class Folder {
  private readonly capturer: Capturer;
  private readonly queue = new Serial();
  private closed = false;
  /** Until a capture succeeds, the folder may just have been moved here, with an interrupted restore in it. */
  private newHere = true;

  constructor(
    readonly root: string,
    private readonly store: StoreParts,
    options: TrackOptions,
  ) {
    this.capturer = new Capturer(root, store.objects, store.permissions, options);
  }

  /** Holds every write made before the call. An unchanged folder gives the same id. */
  capture(): Promise<string> {
    return this.take('ordinary');
  }

  /** A capture that only feeds a live view or the rolling baseline. */
  peek(): Promise<string> {
    return this.take('peek');
  }

  /** A peek that also holds what the watcher has missed. Other captures go ahead while it looks for that. */
  async rescan(): Promise<string> {
    return this.take('peek', await this.capturer.sweep(() => this.queue.drained()));
  }

  /**
   * Prepares the first capture of a worktree that git is `writing`. Nothing else may write there until this resolves.
   * If it fails, the capture does all of the work itself.
   */
  expectFirstCapture(writing: Promise<unknown>): Promise<void> {
    return new Promise((listed) => {
      const prepare = async () => {
        const isListed = await this.capturer.listCheckout(writing);
        listed();
        // Only a snapshot shields the listing's objects from garbage collection.
        if (isListed) await this.capturer.capture('ahead');
      };
      void this.hold(prepare).catch(console.error).finally(listed);
    });
  }

  /** A named pipe among the files of its repository, or of a nested one that the last capture found. */
  pipeInGit(): string | undefined {
    return this.capturer.pipeInGit();
  }

  /** Those that somebody may have written. */
  ignoredFiles(whole: boolean): Promise<IgnoredFile[]> {
    return this.capturer.ignoredFiles(whole);
  }

  get context(): AmendContext {
    return { root: this.root, objects: this.store.objects, capturer: this.capturer };
  }

  /** Throws a `Refusal` if a snapshot is damaged or a write fails, which may be after `onPlanned`. */
  restore(target: RestoreTarget, options: RestoreOptions): Promise<RestoreOutcome> {
    return this.hold(async (held) =>
      carryOut([await held.prepare(movesOf(target), options)], options, async ([id]) => id!),
    );
  }

  /** Runs `job` with no capture or restore of this folder beside it. */
  hold<T>(job: (held: HeldFolder) => Promise<T>): Promise<T> {
    return this.queue.run(async () => {
      if (this.closed) throw new Refusal(`Snapshots of ${this.root} have stopped, since its sessions are closed.`);
      try {
        return await this.store.lock.shared(() => job(this as Folder as HeldFolder));
      } catch (error) {
        if (error instanceof Damaged) this.capturer.distrustListing();
        throw error;
      }
    });
  }

  /** Plans a restore, which is valid for as long as the hold lasts. */
  async prepare(
    this: HeldFolder,
    moves: RestoreMove[],
    options: RestoreOptions,
    isExtra = false,
  ): Promise<PreparedRestore> {
    await this.settleEarlier();
    const { root, capturer } = this;
    const context = { ...this.store, root, capturer, isExtra, handOut: (snapshot: string) => this.handOut(snapshot) };
    return prepareRestore(context, moves, options);
  }

  /** Makes a snapshot out of others, and shields it from garbage collection like a captured one. */
  derive(write: () => Promise<string>, brief = false): Promise<string> {
    return this.store.lock.shared(async () => this.handOut(await write(), brief));
  }

  close(): Promise<void> {
    return this.queue.run(async () => {
      if (this.closed) return;
      this.closed = true;
      await this.capturer.close();
      this.store.onClose();
    });
  }

  /** The snapshots whose objects its next capture counts on. */
  get needs(): string[] {
    return this.capturer.needs;
  }

  private take(kind: 'ordinary' | 'peek', markMissed?: () => void): Promise<string> {
    return this.hold(async () => {
      const adopted = this.newHere ? await JournalledRestore.adopt(this.store.objects, this.root) : [];
      for (const restore of adopted) await restore.settle();
      const isFirst = this.newHere;
      this.newHere = true;
      markMissed?.();
      const { id } = await this.capturer.capture(kind);
      this.newHere = false;
      if (isFirst) void this.queue.run(() => this.capturer.tidyUp());
      return this.handOut(id, kind === 'peek' && !markMissed);
    });
  }

  private handOut(snapshot: string, brief = false): string {
    return this.store.leases.grant(snapshot, brief ? 'short' : 'long', this);
  }

  /** A restore that could not be rolled back must not be rolled back later over a newer one. */
  private async settleEarlier(): Promise<void> {
    await JournalledRestore.adopt(this.store.objects, this.root);
    for (const earlier of await JournalledRestore.inPlace(this.store.objects)) {
      if (earlier.entry.root !== this.root) continue;
      const { problem } = await earlier.settle();
      if (earlier.isHalfDone) throw new Refusal(problem);
    }
  }
}
