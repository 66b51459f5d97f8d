import type { SessionRow } from '../db';
import type { UserGit } from '../git';
import type { Store } from '../snapshots';
import type { SessionFiles } from './session-files';

/** What the care of a session's folder needs of that session. */
export interface WorktreeOwner {
  readonly row: SessionRow;
  /** The project's main checkout. */
  readonly root: string;
  readonly files: SessionFiles;
  readonly timeline: {
    readonly totals: { turnCount: number };
    turns(): { startedAt: number; endedAt: number | null; pre: string | null; post: string | null }[];
  };
  readonly watching: { readonly midTurn: boolean } | null;
  readonly shellInUse: boolean;
  update(patch: Partial<SessionRow>): void;
  store(): Promise<Store>;
  git(): Promise<UserGit>;
}
