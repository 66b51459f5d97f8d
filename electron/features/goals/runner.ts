import { failed } from '../../../shared/checks';
import { isRunning, timeRunning, type Goal } from '../../../shared/goals';
import { messageOf, Refusal } from '../../base/refusal';
import { hasNothingToDo, perSession, type AgentRun, type Session } from '../../sessions';
import { verifierOf, type CheckedOutput, type CheckedTurn } from '../checks';
import { reviewerOf } from '../reviewer';
import { evaluate } from './evaluate';
import { checksBlocked, revertedFile, turnsTakenOut, whyNotMet } from './lapse';
import { step, type Effect, type GoalEvent, type GoalState } from './machine';
import { continuePrompt, fixPrompt, startPrompt } from './prompts';
import { goalsTable } from './rows';

const CHECKS_CAN_RUN = 'The evaluator found it met while the checks could not run. They can now, so continue it.';

/** Carries out the decisions about one session's goal, and tells them what happens in the session. */
class GoalRunner {
  private goal: GoalState | null;
  #promptId: string | null = null;
  #judging = new AbortController();
  #results: CheckedOutput[] = [];
  #dispatching = false;
  #run: AgentRun | null;
  #lastRestore: number | null;

  constructor(private readonly session: Session) {
    this.#run = session.run;
    this.#lastRestore = session.timeline.lastRestore;
    this.goal = session.context.database.table(goalsTable).select({ sessionId: session.row.id })[0]?.state ?? null;
  }

  get view(): Goal | null {
    if (!this.goal) return null;
    if (this.goal.awaitsChecks && !checksBlocked(this.session))
      return { ...viewOf(this.goal), pausedBecause: CHECKS_CAN_RUN };
    const lapse = this.goal.status === 'met' && whyNotMet(this.session, this.goal);
    return { ...viewOf(this.goal), ...(lapse && { status: 'not-met', pausedBecause: lapse }) };
  }

  dispatch(event: GoalEvent): Effect[] {
    const { session } = this;
    const [goal, ...effects] = step(this.goal, event, { at: Date.now(), turnCount: session.timeline.totals.turnCount });
    if (goal === this.goal) return effects;
    this.goal = goal;
    verifierOf(session).judge = goal && isRunning(goal) ? this.#judge : null;
    this.#save();
    // The queue announces each of its changes, and the session would look stalled between two of them.
    this.#dispatching = true;
    try {
      for (const effect of effects) this.#carryOut(effect);
    } catch (error) {
      this.dispatch({ type: 'fault', cause: messageOf(error) });
    } finally {
      this.#dispatching = false;
    }
    session.announce();
    return effects;
  }

  /** Called at every change, before anyone who waits for the session can see it. */
  observe(): void {
    if (this.#dispatching) return;
    const { run, starting, timeline } = this.session;
    if (timeline.lastRestore !== this.#lastRestore) {
      this.#lastRestore = timeline.lastRestore;
      this.dispatch({ type: 'restored' });
    }
    if (!starting && !run?.terminal.running) this.dispatch({ type: 'exited' });
    if (this.session.row.closedAt !== null) this.dispatch({ type: 'closed' });
    if (starting || !run?.terminal.running) return;
    if (run !== this.#run) {
      this.#run = run;
      this.dispatch({ type: 'resumed', failure: this.session.failure });
    }
    const stalled = this.goal && isRunning(this.goal) && hasNothingToDo(this.session);
    if (stalled) this.dispatch({ type: 'stalled', failure: this.session.failure });
  }

  async snapshotTaken(snapshot: string | null): Promise<void> {
    if (!snapshot || this.goal?.status !== 'met') return;
    this.dispatch({ type: 'compared', reverted: await revertedFile(this.session, this.goal, snapshot) });
  }

  readonly #judge = async (ending: CheckedTurn, interruption: AbortSignal) => {
    const { turn, results, gate } = ending;
    const unchecked = ending.unchecked ?? (results.some(({ stale }) => stale) ? 'The files changed under them.' : null);
    const failing = results.filter(failed).map(({ name }) => name);
    // An agent's exit also ends its turn, which is no interruption by the user.
    this.observe();
    if (!this.dispatch({ type: 'turn-ended', turn, failing, gate }).includes('evaluate') || !this.goal) return;

    const { signal: withdrawn } = (this.#judging = new AbortController());
    const signal = AbortSignal.any([interruption, withdrawn]);
    const event = await evaluate(this.session.context, this.session, this.goal, { ...ending, unchecked }, signal).then(
      (answered): GoalEvent => ({
        type: 'answered',
        ...answered,
        failing,
        unchecked,
        checksBlocked: checksBlocked(this.session),
        changedTests: !!ending.changedTests,
        undone: turnsTakenOut(this.session),
      }),
      (error): GoalEvent => {
        if (!signal.aborted && !(error instanceof Refusal)) console.error(error);
        return { type: 'fault', cause: `Turn ${turn.n} could not be judged. ${messageOf(error)}` };
      },
    );
    if (withdrawn.aborted) return;
    this.#results = results;
    this.dispatch(interruption.aborted ? { type: 'cut-short' } : event);
    // The verifier then calls again, unless a new turn begins.
    interruption.throwIfAborted();
  };

  #carryOut(effect: Effect) {
    if (effect === 'withdraw') return this.#withdraw();
    if (effect === 'withdraw-block') return verifierOf(this.session).gate.reset();
    if (!this.goal) return;
    const { condition, lastReason } = this.goal;
    if (effect === 'ask-to-start') this.#ask(startPrompt(condition), condition);
    if (effect === 'ask-to-continue') this.#ask(continuePrompt(condition, lastReason));
    if (effect === 'ask-to-fix') this.#ask(fixPrompt(condition, lastReason, this.#results));
    if (effect === 'met' && this.session.context.settings.values.reviewer.whenGoalMet) this.#review(condition);
  }

  #review(criteria: string) {
    reviewerOf(this.session)
      .start({ criteria })
      .catch((error) => {
        // An engine that has stopped its agents may have closed its database too.
        if (this.session.run?.terminal.running) this.dispatch({ type: 'review-refused', cause: messageOf(error) });
      });
  }

  #ask(text: string, ownWords = '') {
    const { id } = this.session.askAgent(
      text,
      (delivered) => {
        if (this.#promptId !== id) return;
        this.#promptId = null;
        this.dispatch({ type: 'prompt-left', delivered });
      },
      { ownWords },
    );
    this.#promptId = id;
  }

  #withdraw() {
    this.#judging.abort();
    const id = this.#promptId;
    this.#promptId = null;
    if (id) this.session.queue.discard(id);
  }

  #save() {
    const goals = this.session.context.database.table(goalsTable);
    const { id: sessionId } = this.session.row;
    if (!this.goal) return goals.delete({ sessionId });
    // Stored at rest, so that the time for which no engine runs does not count.
    const state = { ...this.goal, ranMs: timeRunning(this.goal, Date.now()), runningSince: null };
    goals.put({ sessionId }, { state });
  }
}

export const goalRunnerOf = perSession((session) => new GoalRunner(session));

function viewOf(goal: GoalState): Goal {
  const { condition, status, pausedBecause, lastReason, reviewProblem } = goal;
  const { turnsJudged, maxTurns, tokens, ranMs, runningSince } = goal;
  return {
    condition,
    status,
    pausedBecause,
    lastReason,
    reviewProblem,
    turnsJudged,
    maxTurns,
    startedOver: !!goal.startedOver,
    tokens,
    ranMs,
    runningSince,
  };
}
