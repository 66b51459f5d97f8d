import type { Bookmark, Restore, Turn } from '../../shared/turns';
import type { QueuedPrompt, SetupState } from '../../shared/workspace';
import type { Sample } from '../base/sample';
import { defineTable } from './table';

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
  /** The folder within `cwd` in which its agent and shells start, with `/` between names. Empty for the top. */
  startIn: string;
  ownWorktree: boolean;
  /** Git's record of its own worktree, which stays put when that moves or changes branch. */
  gitFolder: string | null;
  /** The branch that its folder is on, or was last on. */
  branch: string | null;
  /**
   * A `provisional` branch was made too, and awaits the first prompt's name. The user chose an `existing` one for the
   * session, while a `switched` one was checked out in its folder later.
   */
  branchOrigin: 'made' | 'provisional' | 'existing' | 'switched';
  /** What the session started from, or where the work on an existing branch is to land. */
  baseBranch: string | null;
  baseCommit: string;
  /** It was started on an existing branch, so `baseCommit` is that branch's and not the base's. */
  startedOnBranch: boolean;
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
  /** What went wrong as its worktree was made, until the user dismisses it. */
  warnings: string[];
  /** The session's agent was launched, and has neither exited by itself nor been closed. */
  suspended: boolean;
  /** The user's own prompts whose turns have not begun. */
  queued: StoredPrompt[];
}

export interface StoredPrompt extends Pick<QueuedPrompt, 'id' | 'text' | 'paused'> {
  /** The user's part of it, if Turnwise wrote the rest. */
  ownWords?: string;
}

export type TurnPresence = Pick<Turn, 'undone' | 'partlyUndone'>;

/** How much of a turn is undone. */
export type Extent = 'none' | 'part' | 'whole';

/** The session in which a turn ran, as it was when another got the turn. It may have been deleted since. */
export interface TurnOrigin {
  sessionId: string;
  sessionName: string;
  agent: string;
}

export interface PickedTurn extends TurnOrigin, Pick<Turn, 'n' | 'prompt' | 'ownWords' | 'startedBy' | 'startedAt'> {
  /** The files in which the user settled a conflict with text of their own, which is not the turn's. */
  writtenByHand: string[];
}

export interface TurnRow extends Omit<Turn, keyof TurnPresence> {
  sessionId: string;
  /** What the files last showed. Null where that is what the restores' `undid` and `redid` say. */
  presence: TurnPresence | null;
  bookmark: Bookmark | null;
  /** Set on the turns that a fork began with, and on no others. */
  inheritedFrom: TurnOrigin | null;
}

export interface RestoreRow extends Omit<Restore, 'reversed'> {
  sessionId: string;
  /** The whole turns that it was asked to take out of the folder, and to put back. */
  undid: number[];
  redid: number[];
  /** By turn, how much was undone before it, of each turn that it took from or put back. */
  extentsBefore: Record<number, Extent>;
  /** False while it is being written. A crash leaves it so, for the next start to settle. */
  applied: boolean;
  /** The agent has had the note about it, or the user has dismissed that. */
  told: boolean;
  /** The turn that it brought over. */
  picked: PickedTurn | null;
  /** What the files last showed of that turn. Null where that is what the later restores say. */
  presence: TurnPresence | null;
  /** The ignored files that had gone or lost content by then. What it took out may be the last of one, in any form. */
  missingOriginals: string[];
}

export interface CopySourceRow {
  sessionId: string;
  kind: 'ignored' | 'ref';
  /** A path, or a ref's full name. */
  name: string;
  /** A file's stat data, or a ref's commit. */
  version: string;
  /** Null for a ref. */
  sample: Sample | null;
  firstTurn: number;
  /** Null until a turn begins without it. */
  lastTurn: number | null;
}

export interface TrustRow {
  projectId: string;
  fingerprint: string;
  hadChecks: boolean;
  /** The file had these commands when it was last read. */
  holds: boolean;
}

export const CORE_TABLES = {
  projects: defineTable<ProjectRow>('projects', {}),
  trust: defineTable<TrustRow>('trust', { hadChecks: 'boolean', holds: 'boolean' }),
  sessions: defineTable<SessionRow>('sessions', {
    named: 'boolean',
    args: 'json',
    addDirs: 'json',
    ownWorktree: 'boolean',
    startedOnBranch: 'boolean',
    folderGone: 'boolean',
    onlyCopy: 'boolean',
    pinned: 'boolean',
    expired: 'boolean',
    setup: 'json',
    warnings: 'json',
    suspended: 'boolean',
    queued: 'json',
  }),
  turns: defineTable<TurnRow>('turns', {
    tokens: 'json',
    approximate: 'boolean',
    estimated: 'boolean',
    files: 'json',
    otherChanges: 'json',
    notCovered: 'json',
    presence: 'json',
    bookmark: 'json',
    inheritedFrom: 'json',
  }),
  copySources: defineTable<CopySourceRow>('copySources', { sample: 'json' }),
  restores: defineTable<RestoreRow>('restores', {
    request: 'json',
    files: 'json',
    undid: 'json',
    redid: 'json',
    extentsBefore: 'json',
    applied: 'boolean',
    told: 'boolean',
    picked: 'json',
    presence: 'json',
    missingOriginals: 'json',
  }),
};
