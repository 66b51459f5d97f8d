import { eventIterator, oc, type } from '@orpc/contract';
import { z } from 'zod';
import { turnNumber } from './turns';

/** One thing that an agent did within a turn, by its own record. */
export interface Step {
  kind: 'command' | 'edit' | 'subagent';
  /** The command line, the edited file, or the subagent's task. */
  text: string;
  /** `unknown` while it runs, and for good if the agent never says, as of a command in the background. */
  outcome: 'ok' | 'failed' | 'unknown';
  exitCode: number | null;
  /** The start and the end of what a command printed, or why a step failed. It expires with the snapshots. */
  output: string;
  bySubagent: boolean;
}

/** Why the agent's own last run of a check does not show that the turn's work passes it. */
export interface CheckDoubt {
  check: string;
  why: 'failed' | 'edited-since' | 'no-result';
}

export const doubtText = ({ check, why }: CheckDoubt) =>
  ({
    failed: `The agent’s last run of “${check}” failed.`,
    'edited-since': `The agent edited files after its last run of “${check}”.`,
    'no-result': `The agent’s last run of “${check}” may have failed: the check’s own exit code is not on record.`,
  })[why];

/** How a step ended, in a word or two. */
export const stepStatus = ({ outcome, exitCode }: Step, turnRuns: boolean) =>
  exitCode !== null ? `exit ${exitCode}` : outcome !== 'unknown' ? outcome : turnRuns ? 'running' : 'no result';

export interface TurnSteps {
  steps: Step[];
  doubts: CheckDoubt[];
}

const session = z.object({ sessionId: z.string() });
const turn = session.extend({ n: turnNumber });

export const stepsContract = {
  get: oc.input(turn).output(type<TurnSteps>()),
  /** Sends them at once, and again when they change. */
  watch: oc.input(turn).output(eventIterator(type<TurnSteps>())),
  /** By turn, for the ended turns that have any. */
  doubts: oc.input(session).output(type<Record<number, CheckDoubt[]>>()),
};
