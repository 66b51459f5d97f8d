import type { Session } from '../../shared/workspace';
import { Serial } from '../serial';
import type { Folder } from '../snapshots/folder';
import type { Store } from '../snapshots/store';

/** A session's recording, as its folder sees it. */
export interface FolderUser {
  readonly openTurn: number | null;
  filesChanged(): void;
  showProgress(progress: Session['progress']): void;
  /** Another session's turn ran at the same time, so the open turn may hold that one's changes. */
  overlapped(): void;
  refreshBaseline(): Promise<void>;
}

/** One folder on disk, with the one watcher and the one lock that all sessions in it share. */
export class SharedFolder {
  readonly folder: Folder;
  readonly users = new Set<FolderUser>();
  /** Held for the length of a restore. Prompts wait for it. */
  readonly lock = new Serial();

  constructor(
    readonly store: Store,
    readonly root: string,
    previous: string[],
    maxFileBytes: () => number,
  ) {
    this.folder = store.track(root, {
      previous,
      maxFileBytes,
      onChange: () => this.users.forEach((user) => user.filesChanged()),
      onProgress: (progress) => this.users.forEach((user) => user.showProgress(progress)),
    });
  }

  noteOverlap(): void {
    const midTurn = [...this.users].filter((user) => user.openTurn !== null);
    if (midTurn.length > 1) for (const user of midTurn) user.overlapped();
  }
}
