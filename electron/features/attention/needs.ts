import type { Need } from '../../../shared/attention';
import { troublesOf } from '../../../shared/forge';
import { isRunning } from '../../../shared/goals';
import type { Outcome } from '../../../shared/turns';
import type { Session } from '../../../shared/workspace';

/** A need that `waits` lasts until it is answered. Any other lasts until it is seen, or is overtaken. */
type Cause = Pick<Need, 'kind' | 'text'> & { about: 'waits' | 'turn' | 'exit' | 'setup' | 'save' | 'request' };

/** What is stored of a session, so that each event counts once, also across a restart. */
export interface AttentionState {
  /** The last turn whose end has been dealt with. */
  turn: number;
  exited: boolean;
  setupFailed: boolean;
  /** A goal has run since that turn. One that was met long ago says nothing of later turns. */
  goalRan: boolean;
  /** The overwritten saves that have been told of. */
  saves?: string[];
  /** The same for what is wrong with the pull request. */
  troubles?: string[];
  need: (Need & Cause) | null;
}

export const INITIAL_STATE: AttentionState = {
  turn: 0,
  exited: false,
  setupFailed: false,
  goalRan: false,
  need: null,
};

/** A turn is `cut off` if something other than the user's key ended it, such as a crash. */
type TurnOutcome = Outcome | 'cut off';

export interface SessionFacts {
  session: Session;
  /** The session's checks are running or its turn is being judged, or they are about to. */
  verifying: boolean;
  /** How a last turn that has not been dealt with ended, once nothing more is to follow it. */
  outcome: TurnOutcome | null;
  looking: boolean;
  now: number;
}

export function nextState(previous: AttentionState, facts: SessionFacts): AttentionState {
  const { session, looking, now } = facts;
  const exited = session.state === 'exited' && session.exitCode !== null;
  const setupFailed = session.setup?.status === 'failed';
  const goalRuns = !!session.goal && isRunning(session.goal);
  const ended = facts.outcome === 'running' || goalRuns ? null : facts.outcome;
  const goalRan = goalRuns || (previous.goalRan && !ended);
  const waits = waitingOn(facts);
  // A need that waits comes first, so an overwritten save is news once that is answered.
  const saves = waits ? (previous.saves ?? []) : session.overwritten.map(({ id }) => id);
  const overwritten = saves.some((id) => !previous.saves?.includes(id));
  const present = troublesOf(session.pullRequest);
  const trouble = waits || overwritten ? undefined : present.find(({ id }) => !previous.troubles?.includes(id));
  const troubles = waits || overwritten ? (previous.troubles ?? []) : present.map(({ id }) => id);
  const turn = ended || exited ? session.turnCount : previous.turn;
  const next = { turn, exited, setupFailed, goalRan, saves, troubles };
  if (session.state === 'closed') return { ...next, turn: session.turnCount, need: null };

  let cause: Cause | null = null;
  if (waits) cause = previous.need?.text === waits.text ? null : waits;
  else if (overwritten) cause = { about: 'save', kind: 'failed', text: 'overwrote your save' };
  else if (trouble) cause = { about: 'request', kind: 'failed', text: trouble.text };
  else if (exited && !previous.exited) cause = exitOf(session);
  else if (setupFailed && !previous.setupFailed) cause = { about: 'setup', kind: 'failed', text: 'set-up failed' };
  else if (ended) cause = endOf(session, ended, previous.goalRan);

  const kept = waits || (previous.need && holds(previous.need, session)) ? previous.need : null;
  if ((kept?.about === 'save' || kept?.about === 'request') && cause?.kind === 'finished') cause = null;
  const need = cause ? { ...cause, id: `${now} ${cause.text}`, since: now, seen: false } : kept;
  if (!need || !looking) return { ...next, need };
  return { ...next, need: need.about === 'waits' ? { ...need, seen: true } : null };
}

function waitingOn({ session, verifying }: SessionFacts): Cause | null {
  const { state, suspended, blockedOn, gate, goal, queue } = session;
  const waits = (kind: Need['kind'], text: string): Cause => ({ about: 'waits', kind, text });
  if (state === 'blocked') return waits('blocked', blockedOn === 'question' ? 'has a question' : 'wants permission');
  if (state === 'working' || (state === 'exited' && !suspended)) return null;
  if (gate.stopped) return waits('failed', 'the gate stopped');
  if (goal?.status === 'paused') return waits('failed', 'the goal is paused');
  if (queue.some(({ paused }) => paused === 'failed')) return waits('failed', 'failed, queue held');
  // A prompt that waits for the checks goes by itself, and one from before a close holds nothing up.
  const held = !verifying && queue.some(({ heldBecause, paused }) => heldBecause && paused !== 'closed');
  return held ? waits('failed', 'a prompt is held') : null;
}

const exitOf = ({ exitCode }: Session): Cause =>
  exitCode
    ? { about: 'exit', kind: 'failed', text: `exited with ${exitCode}` }
    : { about: 'exit', kind: 'finished', text: 'exited' };

function endOf({ turnCount, verdict, goal }: Session, outcome: TurnOutcome, hadGoal: boolean): Cause | null {
  if (outcome === 'interrupted') return null;
  if (outcome === 'cut off') return { about: 'turn', kind: 'failed', text: `turn ${turnCount} was cut off` };
  if (outcome === 'failed') return { about: 'turn', kind: 'failed', text: `turn ${turnCount} failed` };
  if (hadGoal && goal?.status === 'met') return { about: 'turn', kind: 'finished', text: 'met its goal' };
  if (hadGoal && goal?.status === 'out-of-turns') return { about: 'turn', kind: 'failed', text: 'goal out of turns' };
  if (verdict === 'failed') return { about: 'turn', kind: 'failed', text: `turn ${turnCount} fails checks` };
  if (verdict === 'changed-tests') return { about: 'turn', kind: 'failed', text: 'passes only with changed tests' };
  return { about: 'turn', kind: 'finished', text: `finished turn ${turnCount}` };
}

function holds({ about }: Cause, { state, workingSince, setup, overwritten, pullRequest }: Session): boolean {
  if (about === 'request') return troublesOf(pullRequest).length > 0;
  if (about === 'save') return overwritten.length > 0;
  if (about === 'exit') return state === 'exited';
  if (about === 'setup') return setup?.status === 'failed';
  return about === 'turn' && workingSince === null;
}
