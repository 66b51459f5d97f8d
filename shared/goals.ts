import { oc, type } from '@orpc/contract';
import { z } from 'zod';
import type { Tokens } from './turns';

export const MAX_CONDITION_LENGTH = 4000;
export const DEFAULT_MAX_TURNS = 20;
export const MOST_TURNS = 1000;

export interface Goal {
  condition: string;
  /** It is `not-met` where the evaluator found it met, but the files or the checks now say otherwise. */
  status: 'working' | 'judging' | 'paused' | 'met' | 'not-met' | 'out-of-turns';
  /** Also says why it is `not-met`. */
  pausedBecause: string | null;
  /** Why the last turn that was judged did or did not meet it. */
  lastReason: string | null;
  /** Why the review that was to follow it could not start. */
  reviewProblem: string | null;
  turnsJudged: number;
  maxTurns: number;
  /** The turns, time and tokens count from when its closed session was resumed. */
  startedOver: boolean;
  /** Of the agent's turns and the evaluator's answers together, as far as they report them. */
  tokens: Tokens;
  /** The time that it ran before `runningSince`, which is null while it rests. */
  ranMs: number;
  runningSince: number | null;
}

export const isRunning = ({ status }: Pick<Goal, 'status'>) => status === 'working' || status === 'judging';

export const canContinue = (goal: Goal | null) => goal?.status === 'paused' || goal?.status === 'not-met';

export const timeRunning = ({ ranMs, runningSince }: Pick<Goal, 'ranMs' | 'runningSince'>, now: number) =>
  ranMs + now - (runningSince ?? now);

export const totalTokens = ({ tokens }: Goal) => tokens.input + tokens.cached + tokens.output;

/** Counts an emoji as one, and spends no time on a text that is far too long. */
export const fitsCondition = (text: string) =>
  text.length <= 2 * MAX_CONDITION_LENGTH && Array.from(text).length <= MAX_CONDITION_LENGTH;

const session = z.object({ sessionId: z.string() });

const newGoal = session.extend({
  condition: z
    .string()
    .trim()
    .min(1, 'The condition is empty.')
    .refine(fitsCondition, 'A condition can have at most 4,000 characters.'),
  maxTurns: z
    .int('The limit must be a whole number of turns from 1 to 1,000.')
    .min(1)
    .max(MOST_TURNS)
    .default(DEFAULT_MAX_TURNS),
});

/** A session's goal is read from the session. */
export const goalContract = {
  /** Replaces any other, and queues its first prompt. */
  set: oc.input(newGoal).output(type<Goal>()),
  /** Takes up a paused goal with a new prompt. */
  continue: oc.input(session).output(type<Goal>()),
  /** Returns the goal that there was. A turn that is running goes on. */
  clear: oc.input(session).output(type<Goal | null>()),
};
