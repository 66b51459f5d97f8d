import type { CheckResult } from './checks';
import type { FileChange } from './snapshots';
import type { Turn } from './turns';
import type { Session } from './workspace';

export const MAX_TASK_AGENTS = 12;

/** One agent's go at a task. */
export interface Attempt {
  agent: string;
  /** "Claude", and "Claude 2" for a second one. */
  label: string;
  sessionId: string;
  /** Null until it is made, and if its agent could not start. */
  session: Session | null;
  /** Why it could not start, or why its files cannot be listed. */
  error: string | null;
  /** From its first snapshot to its latest. */
  files: FileChange[];
  added: number;
  removed: number;
  checks: Pick<CheckResult, 'name' | 'outcome' | 'stale' | 'notFound'>[];
  lastTurn: Pick<Turn, 'n' | 'outcome' | 'error' | 'reply'> | null;
}

/** One prompt that several agents were given, each in a worktree of its own, from the same commit. */
export interface Comparison {
  id: string;
  projectId: string;
  name: string;
  prompt: string;
  baseCommit: string;
  createdAt: number;
  attempts: Attempt[];
}

export interface KeepResult {
  /** Ids of the sessions that were closed. */
  closed: string[];
  /** Worktrees that had to stay and files that were set aside, in sentences. */
  notes: string[];
  /** Sessions that could not be closed, likewise. */
  problems: string[];
}
