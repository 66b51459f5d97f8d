import type { Draft, OverwrittenSave } from '../../shared/files';
import type { CheckEdit, CheckResult, VerifyEvent } from '../../shared/checks';
import type { Landing } from '../../shared/landing';
import type { Comment } from '../../shared/review';
import type { Review } from '../../shared/reviewer';
import type { Attempt, Comparison } from '../../shared/tasks';
import type { Restore, Turn } from '../../shared/turns';
import type { QueuedPrompt, SetupState } from '../../shared/workspace';
import type { Edited } from '../features/files/line-edits';
import type { GoalState } from '../features/goals/machine';

export interface ProjectRow {
  id: string;
  name: string;
  root: string;
  /** When the user took it off the list. */
  removedAt: number | null;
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
  /** Git's record of its own worktree, which stays put when that moves or changes branch. */
  gitFolder: string | null;
  branch: string | null;
  /** What the session started from. */
  baseBranch: string | null;
  baseCommit: string;
  taskId: string | null;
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
  port: number | null;
  setup: SetupState | null;
  /** Its agent was launched, and has neither exited by itself nor been closed. */
  suspended: boolean;
  /** The user's own prompts that have not gone yet. */
  queued: StoredPrompt[];
}

export type StoredPrompt = Pick<QueuedPrompt, 'id' | 'text' | 'paused'>;

export interface TaskRow extends Omit<Comparison, 'attempts'> {
  members: Pick<Attempt, 'agent' | 'label' | 'sessionId' | 'error'>[];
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

export interface GoalRow {
  sessionId: string;
  state: GoalState;
}

/** A session's last review. */
export interface ReviewRow {
  sessionId: string;
  review: Review;
}

export interface FileDraftRow {
  sessionId: string;
  path: string;
  /** The browser tab or window that the edits were made in. */
  page: string;
  draft: Draft;
}

/** A save from the Files tab during a turn. */
export interface FileSaveRow extends OverwrittenSave {
  sessionId: string;
  saved: Edited;
  overwritten: boolean;
}

export interface ViewedRow {
  sessionId: string;
  key: string;
}

export interface TrustRow {
  projectId: string;
  fingerprint: string;
  hadChecks: boolean;
  /** The file had these commands when it was last read. */
  holds: boolean;
}

export interface CheckResultRow extends Omit<CheckResult, 'stale'> {
  sessionId: string;
  /** Stands for the files of `after`, and stays the same across a commit. */
  content: string;
  output: string;
}

export interface CheckEditsRow {
  sessionId: string;
  turn: number;
  edits: CheckEdit[];
}

export interface VerifyEventRow extends VerifyEvent {
  sessionId: string;
}

export interface LandingRow extends Landing {
  sessionId: string;
  /** The branch's commit before. */
  before: string;
  /** The session's history then: its HEAD, any commit being merged, and its merge base, which outlasts a rebase. */
  heads: string[];
  /** The worktree as `git add --all` saw it, a tree in the user's repository. */
  tree: string;
  /** How many turns the session had, and those of them that were not undone. */
  afterTurn: number;
  turns: number[];
  /** For each file that a hook changed: its blob before and after, with a space between. */
  hookEdits: string[];
  /** The commit that undid it, if the branch could not simply go back. */
  revert: string | null;
}
