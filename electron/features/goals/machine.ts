import { isRunning, timeRunning, type Goal } from '../../../shared/goals';
import type { Tokens, Turn } from '../../../shared/turns';
import type { Evaluation } from './answer';

export interface GoalState extends Omit<Goal, 'startedOver'> {
  startedOver?: boolean;
  /** Its session was closed, so a resume starts the counters over. */
  closed?: boolean;
  /** The turns that were undone, in whole or in part, when it was met. */
  undoneWhenMet?: number[];
  /** A file of its work that the newest snapshot has as it was before. */
  reverted?: string | null;
  /** It is paused because the checks were not trusted or not set up. */
  awaitsChecks?: boolean;
  /** The first turn that can have worked towards it. */
  firstTurn: number;
  /** How many turns had begun when it last queued a prompt. None of those answers that prompt. */
  promptedAfter: number;
  /** The goal's prompt that is still in the queue: one that states the goal, or one that answers a verdict. */
  queued: 'goal' | 'fix' | null;
  /** The last turn whose tokens are counted. A turn comes again if its judging was cut short. */
  countedTurn: number;
  /** The last turn that counts towards the limit. */
  judgedTurn?: number;
  /** Neither the user nor a fault paused it, so a resume takes it up again. */
  suspended: boolean;
}

export type GoalEvent =
  | { type: 'set'; condition: string; maxTurns: number }
  | { type: 'clear' | 'continue' }
  | { type: 'compared'; reverted: string | null }
  | { type: 'prompt-left'; delivered: boolean }
  | {
      type: 'turn-ended';
      turn: Pick<Turn, 'n' | 'outcome' | 'error' | 'tokens'>;
      failing: string[];
      gate: 'off' | 'open' | 'sent-back' | 'stopped';
    }
  | {
      type: 'answered';
      answer: Evaluation;
      tokens: Tokens | null;
      failing: string[];
      unchecked: string | null;
      checksBlocked?: boolean;
      /** The files are no longer those that were checked and judged. */
      outdated: boolean;
      /** The pass rests on changed tests, so the goal counts as met only once the user has accepted them. */
      changedTests?: boolean;
      undone?: number[];
    }
  | { type: 'fault' | 'review-refused'; cause: string }
  | { type: 'cut-short' | 'restored' | 'exited' | 'closed' }
  /**
   * `stalled`: the session has come to rest with nothing on its way that would lead to a verdict.
   * `failure` is set if its last turn failed, after which only the user takes a goal up again.
   */
  | { type: 'resumed' | 'stalled'; failure?: string | null };

export type Effect =
  /** Cancel the judging, and take back the queued prompt. */
  'withdraw' | 'ask-to-start' | 'ask-to-fix' | 'ask-to-continue' | 'evaluate' | 'met' | 'withdraw-block';

interface GoalClock {
  at: number;
  turnCount: number;
}

type Transition = [GoalState | null, ...Effect[]];

const COUNTERS = { turnsJudged: 0, tokens: { input: 0, cached: 0, output: 0 }, ranMs: 0 };
const UNPAUSED = { pausedBecause: null, suspended: false, awaitsChecks: false };
const RESTORED = 'A restore changed the files.';
const EXITED = 'The agent is not running. The goal goes on when the session is resumed.';

/** Every decision about a goal, as a pure function of events. */
export function step(goal: GoalState | null, event: GoalEvent, now: GoalClock): Transition {
  if (event.type === 'set') {
    const { condition, maxTurns } = event;
    const fresh = {
      condition,
      maxTurns,
      lastReason: null,
      reviewProblem: null,
      firstTurn: now.turnCount + 1,
      countedTurn: 0,
      ...COUNTERS,
    };
    return [{ ...fresh, ...started(now) }, 'withdraw', 'ask-to-start'];
  }
  if (!goal) return [null];
  if (event.type === 'clear') return [null, 'withdraw'];
  if (event.type === 'review-refused' && goal.status === 'met') return [{ ...goal, reviewProblem: event.cause }];
  if (event.type === 'continue' && goal.status === 'met') return [{ ...goal, ...started(now) }, 'ask-to-continue'];
  if (event.type === 'compared')
    return [
      goal.status === 'met' && event.reverted !== (goal.reverted ?? null)
        ? { ...goal, reverted: event.reverted }
        : goal,
    ];
  if (event.type === 'closed') return [goal.closed || goal.status !== 'paused' ? goal : { ...goal, closed: true }];
  if (isRunning(goal)) return whileRunning(goal, event, now);
  return goal.status === 'paused' ? whilePaused(goal, event, now) : [goal];
}

function whilePaused(goal: GoalState, event: GoalEvent, now: GoalClock): Transition {
  if (event.type === 'continue') return goOn(goal, now);
  if (event.type === 'resumed') {
    const reset = goal.closed ? { ...goal, ...COUNTERS, closed: false, startedOver: true } : goal;
    if (!goal.suspended) return [reset];
    return event.failure ? pause(reset, event.failure, now) : goOn(reset, now);
  }
  // Closing first cuts the judging short, so the real cause of a stall can come after it.
  if (event.type === 'exited' && goal.suspended && goal.pausedBecause !== EXITED)
    return suspend(cutOff(goal, goal.countedTurn), EXITED, now);
  // The user has changed course while the agent was away, so a resume must not drive on.
  if (event.type === 'restored' && goal.suspended) return pause(goal, RESTORED, now);
  return [goal];
}

function whileRunning(goal: GoalState, event: GoalEvent, now: GoalClock): Transition {
  switch (event.type) {
    case 'prompt-left': {
      const left = { ...goal, queued: null };
      return event.delivered ? [left] : pause(left, 'Its prompt was discarded.', now);
    }
    case 'turn-ended':
      return turnEnded(goal, event, now);
    case 'answered':
      return goal.status === 'judging' ? answered(spend(goal, event.tokens), event, now) : [goal];
    case 'cut-short':
      return [{ ...goal, status: 'working' }];
    case 'fault':
      return pause(goal, event.cause, now);
    case 'restored':
      return pause(goal, RESTORED, now);
    case 'exited':
      return suspend(cutOff(goal, now.turnCount), EXITED, now);
    case 'stalled':
      if (event.failure) return pause(goal, event.failure, now);
      return suspend(goal, 'The agent is idle: a prompt was discarded, or started no turn.', now);
    default:
      return [goal];
  }
}

function turnEnded(
  before: GoalState,
  { turn, failing, gate }: GoalEvent & { type: 'turn-ended' },
  now: GoalClock,
): Transition {
  if (turn.n <= before.promptedAfter) return [before];
  const goal = turn.n > before.countedTurn ? { ...spend(before, turn.tokens), countedTurn: turn.n } : before;
  if (turn.outcome === 'interrupted') return pause(goal, `Turn ${turn.n} was interrupted.`, now);
  if (turn.outcome === 'failed') return pause(goal, `Turn ${turn.n} failed. ${turn.error ?? ''}`.trim(), now);
  if (gate === 'stopped') return pause(goal, `The gate has stopped and asks for you. ${failure(failing)}`.trim(), now);
  if (goal.queued === 'goal') return [goal];
  // Another prompt went first, so a reason that is still queued is out of date.
  const outdated: Effect[] = goal.queued ? ['withdraw'] : [];
  const open = { ...goal, queued: null };
  // The gate's prompt is already on its way, and no answer could make this turn pass.
  if (gate === 'sent-back') {
    const next = notMet(open, failure(failing), now);
    return isRunning(next) ? [next, ...outdated] : [next, ...outdated, 'withdraw-block'];
  }
  return [{ ...open, status: 'judging' }, ...outdated, 'evaluate'];
}

function answered(goal: GoalState, event: GoalEvent & { type: 'answered' }, now: GoalClock): Transition {
  const { answer, failing, unchecked, outdated, changedTests, undone } = event;
  if ('unusable' in answer) return pause(goal, `The evaluator's answer was unusable: ${answer.unusable}`, now);
  if (failing.length > 0 || !answer.met) {
    const next = notMet(goal, `${failure(failing)} ${answer.met ? '' : answer.reason}`.trim(), now);
    return isRunning(next) ? [{ ...next, ...prompted('fix', now) }, 'ask-to-fix'] : [next];
  }
  if (unchecked) {
    const waiting = { ...goal, awaitsChecks: event.checksBlocked };
    return pause(waiting, `The evaluator finds it met, but the checks could not run. ${unchecked}`, now);
  }
  if (outdated) return pause(goal, 'The evaluator finds it met, but the files changed while it was judging.', now);
  const met = { ...rest(judged(goal, answer.reason), 'met', now), undoneWhenMet: undone, reverted: null };
  return changedTests ? [met] : [met, 'met'];
}

function notMet(goal: GoalState, reason: string, now: GoalClock): GoalState {
  const next = judged(goal, reason);
  return next.turnsJudged < goal.maxTurns ? { ...next, status: 'working' } : rest(next, 'out-of-turns', now);
}

const failure = (failing: string[]) => failing.map((name) => `The check "${name}" fails.`).join(' ');

const judged = (goal: GoalState, lastReason: string) => ({ ...goal, lastReason, ...counting(goal, goal.countedTurn) });

const counting = (goal: GoalState, judgedTurn: number) => ({ judgedTurn, turnsJudged: goal.turnsJudged + 1 });

/** A turn that the agent's exit has left without a verdict still counts, or restarts would lift the limit. */
const cutOff = (goal: GoalState, turn: number): GoalState =>
  turn > Math.max(goal.promptedAfter, goal.judgedTurn ?? 0) ? { ...goal, ...counting(goal, turn) } : goal;

function goOn(goal: GoalState, now: GoalClock): Transition {
  if (goal.turnsJudged < goal.maxTurns) return [{ ...goal, ...started(now) }, 'ask-to-continue'];
  return [
    { ...rest(goal, 'out-of-turns', now), ...UNPAUSED, lastReason: 'Its last turn was cut short before a verdict.' },
  ];
}

const prompted = (queued: GoalState['queued'], now: GoalClock) => ({ queued, promptedAfter: now.turnCount });

const started = (now: GoalClock) => ({
  status: 'working' as const,
  runningSince: now.at,
  ...UNPAUSED,
  ...prompted('goal', now),
});

function rest(goal: GoalState, status: Goal['status'], { at }: GoalClock): GoalState {
  return { ...goal, status, ranMs: timeRunning(goal, at), runningSince: null, queued: null };
}

function pause(goal: GoalState, pausedBecause: string, now: GoalClock, suspended = false): Transition {
  return [{ ...rest(goal, 'paused', now), pausedBecause, suspended }, 'withdraw'];
}

const suspend = (goal: GoalState, because: string, now: GoalClock) => pause(goal, because, now, true);

function spend(goal: GoalState, more: Tokens | null): GoalState {
  if (!more) return goal;
  const { input, cached, output } = goal.tokens;
  return { ...goal, tokens: { input: input + more.input, cached: cached + more.cached, output: output + more.output } };
}
