import type { Comment } from '../../shared/review';
import type { Restore, Turn } from '../../shared/turns';

export interface ProjectRow {
  id: string;
  name: string;
  root: string;
}

export interface SessionRow {
  id: string;
  projectId: string;
  name: string;
  /** False until the user or the first prompt has named it. */
  named: boolean;
  agent: string;
  args: string[];
  addDirs: string[];
  /** The agent's own id for its conversation, by which it resumes. */
  conversation: string | null;
  cwd: string;
  ownWorktree: boolean;
  branch: string | null;
  /** What the session started from. */
  baseBranch: string | null;
  baseCommit: string;
  /** The oldest and the newest snapshot of its folder. */
  first: string | null;
  latest: string | null;
  createdAt: number;
  closedAt: number | null;
  folderGone: boolean;
  /** The folder vanished with work in it that only `latest` still holds. */
  onlyCopy: boolean;
  pinned: boolean;
  expired: boolean;
}

export interface TurnRow extends Omit<Turn, 'undone'> {
  sessionId: string;
}

export interface RestoreRow extends Omit<Restore, 'reversed'> {
  sessionId: string;
  /** The turns that it took out of the folder, and those that it put back. */
  undid: number[];
  redid: number[];
  /** False while it is being written. A crash leaves it so, for the next start to settle. */
  applied: boolean;
  /** The agent has had the note about it, or the user has dismissed that. */
  told: boolean;
}

export interface CommentRow extends Omit<Comment, 'queued'> {
  sessionId: string;
}

export interface ViewedRow {
  sessionId: string;
  key: string;
}
