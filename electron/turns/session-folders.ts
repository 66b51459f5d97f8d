import type { NotCovered } from '../../shared/snapshots';
import type { Session } from '../../shared/workspace';
import type { Serial } from '../base/serial';
import type { FolderSet, Store } from '../snapshots';
import type { MainCheckout } from './main-checkout';

/** A session's recording, as its folder sees it. */
export interface FolderUser {
  readonly openTurn: number | null;
  /** The session's agent may be writing. */
  readonly atWork: boolean;
  /** A prompt is on its way to the agent, or has reached it, and it is not yet known whether a turn follows. */
  readonly submitting: boolean;
  /** Ends whatever it runs in the folder, and waits for that. */
  willWrite(): Promise<void>;
  filesChanged(): void;
  showProgress(progress: Session['progress']): void;
  /** Another session's turn ran at the same time, so the open turn may hold that one's changes. */
  overlapped(): void;
  refreshBaseline(): Promise<void>;
}

/** What all sessions that work in one folder share, whatever their project. */
export interface WatchedFolder {
  users: Set<FolderUser>;
  /** Held for the length of a restore. Prompts and checks wait for it. */
  lock: Serial;
}

declare const lockHeld: unique symbol;

/** Folders whose locks are held, so that no prompt, check or restore begins in them. */
export type LockedFolders = SessionFolders & { readonly [lockHeld]: true };

/** The folders that one session records: its own, and its extra ones. */
export class SessionFolders {
  constructor(
    readonly store: Store,
    readonly folder: FolderSet,
    /** Sorted by root, so that all sessions take the locks in the same order. */
    private readonly places: WatchedFolder[],
    /** The extra folders that are not recorded. */
    readonly notCovered: NotCovered[],
    /** Whether Turnwise made the worktree at a path, or a branch. */
    readonly turnwises: Record<'worktree' | 'branch', (name: string) => boolean>,
    /** Null if it is one of these folders. */
    readonly mainCheckout: MainCheckout | null,
  ) {}

  /** All who work in any of these folders. */
  get users(): FolderUser[] {
    return [...new Set(this.places.flatMap(({ users }) => [...users]))];
  }

  /** The locks of all these folders, as one. */
  get lock(): Pick<Serial, 'busy' | 'drained'> {
    const locks = this.places.map(({ lock }) => lock);
    const busy = () => locks.find((lock) => lock.busy);
    return {
      busy: !!busy(),
      async drained() {
        while (busy()) await busy()?.drained();
      },
    };
  }

  locked<T>(act: (folders: LockedFolders) => T | Promise<T>): Promise<T> {
    return this.places.reduce(
      (inner, { lock }) =>
        () =>
          lock.run(inner),
      async () => act(this as SessionFolders as LockedFolders),
    )();
  }

  /** No turn is running or about to, in any of these folders. */
  get quiet(): boolean {
    return this.users.every((user) => !user.atWork && !user.submitting);
  }

  async willWrite(): Promise<void> {
    await Promise.all(this.users.map((user) => user.willWrite()));
  }

  join(user: FolderUser): void {
    for (const { users } of this.places) users.add(user);
  }

  leave(user: FolderUser): void {
    for (const { users } of this.places) users.delete(user);
  }

  noteOverlap(): void {
    const midTurn = this.users.filter((user) => user.openTurn !== null);
    if (midTurn.length > 1) for (const user of midTurn) user.overlapped();
  }
}
