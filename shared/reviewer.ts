import { eventIterator, oc, type } from '@orpc/contract';
import { z } from 'zod';
import { pathText } from './limits';
import { secondOpinion } from './settings';
import type { Tokens } from './turns';
import type { Agent } from './workspace';

export const MAX_CRITERIA_LENGTH = 50_000;

const reviewRequest = secondOpinion.extend({
  criteria: z.string().max(MAX_CRITERIA_LENGTH, 'The criteria can have at most 50,000 characters.').optional(),
  /** From the session's folder, or absolute. */
  criteriaFile: pathText.min(1).optional(),
});
export type ReviewRequest = z.infer<typeof reviewRequest>;

export interface Finding {
  /** Empty if it names no file. */
  path: string;
  /** From 1, both included. 0 if it names no line. */
  startLine: number;
  endLine: number;
  /** `before` counts the lines of the file as it was. */
  side: 'before' | 'after';
  text: string;
  /** The finding is no gap in correctness or in the stated requirements. */
  optional: boolean;
}

export interface Review extends ReviewRequest {
  id: string;
  agent: string;
  agentName: string;
  state: 'running' | 'done' | 'failed' | 'cancelled';
  startedAt: number;
  endedAt: number | null;
  /** The snapshot that was reviewed, and how many files differ in it from the session's first. */
  snapshot: string;
  files: number;
  /** The changed files that the reviewer was not shown in full. */
  cut: string[];
  summary: string;
  /** As they were reported. What the user has since done with them is in the desk's comments. */
  findings: Finding[];
  tokens: Tokens | null;
  error: string | null;
}

/** The installed agents that have a read-only mode. */
export const reviewersAmong = (agents: Agent[]) =>
  agents.filter(({ path, detection }) => path && detection === 'signals');

/** The agents that could review once installed, as "A, B or C". */
export const possibleReviewers = (agents: Agent[]) =>
  new Intl.ListFormat('en-GB', { type: 'disjunction' }).format(
    agents.flatMap(({ name, detection }) => (detection === 'signals' ? name : [])),
  );

const session = z.object({ sessionId: z.string() });

export const reviewerContract = {
  /** Sends the session's last review at once, and again after each change. */
  watch: oc.input(session).output(eventIterator(type<Review | null>())),
  /** The agent that reviews if none is named. Null if none is installed. */
  usual: oc.input(session).output(type<string | null>()),
  /** Returns once the reviewer has been given the diff. */
  start: oc.input(session.extend(reviewRequest.shape)).output(type<Review>()),
  /** Returns the last review once it has ended. */
  wait: oc.input(session).output(type<Review | null>()),
  /** Returns once the reviewer has stopped. */
  cancel: oc.input(session),
};
