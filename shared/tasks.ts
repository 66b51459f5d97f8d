import { eventIterator, oc, type } from '@orpc/contract';
import { z } from 'zod';
import type { CheckResult, Verdict } from './checks';
import { newSession, prompt } from './new-session';
import { agentChoice } from './settings';
import type { FileChange } from './snapshots';
import type { Turn } from './turns';
import type { Usage } from './usage';
import type { Session } from './workspace';

export const MAX_TASK_AGENTS = 12;

/** One agent's go at a task. Where a turn is tried again, that is the one turn of the original, and what each fork added. */
export interface Attempt {
  agent: string;
  /** "Claude", and "Claude 2" for a second one. */
  label: string;
  sessionId: string;
  /** Null until it is made, and if its agent could not start. */
  session: Session | null;
  /** Why it could not start, or why its files cannot be listed. */
  error: string | null;
  files: FileChange[];
  added: number;
  removed: number;
  checks: Pick<CheckResult, 'name' | 'outcome' | 'stale' | 'notFound'>[];
  verdict: Verdict;
  lastTurn: Pick<Turn, 'n' | 'outcome' | 'error' | 'reply'> | null;
  turnCount: number;
  usage: Usage;
  /** How many turns the original has after the one that is tried again. */
  laterTurns: number;
}

/** When the running turn began, if that is part of the attempt. */
export const workingSinceOf = ({ session, laterTurns }: Attempt) =>
  laterTurns > 0 ? null : (session?.workingSince ?? null);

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

const task = z.object({ taskId: z.string() });
const newTask = newSession
  .pick({ projectId: true, name: true, base: true, folder: true, withChanges: true, verify: true })
  .extend({
    prompt,
    choices: z.record(z.string(), agentChoice).default({}),
    agents: z
      .array(z.string())
      .min(2, 'A task needs at least two agents.')
      .max(MAX_TASK_AGENTS, `A task can have at most ${MAX_TASK_AGENTS} agents.`),
  });
export type NewTask = z.infer<typeof newTask>;

export const tasksContract = {
  /** Returns the task's id while its agents are still starting. */
  start: oc.input(newTask).output(type<string>()),
  /** Returns once each agent has started or failed to. */
  started: oc.input(task),
  compare: oc.input(task).output(type<Comparison>()),
  /** Sends the comparison at once, and again when it changes. */
  watch: oc.input(task).output(eventIterator(type<Comparison>())),
  /** Closes the other sessions of this one's task. */
  keep: oc
    .input(z.object({ sessionId: z.string(), removeWorktrees: z.boolean().default(false) }))
    .output(type<KeepResult>()),
};
