import type { Goal } from '../../../shared/goals';
import { Refusal } from '../../base/refusal';
import type { Context } from '../../sessions/context';
import type { Session } from '../../sessions/session';
import type { Sessions } from '../../sessions/sessions';
import type { Reviews } from '../reviewer/reviews';
import { evaluatorOf } from './evaluate';
import type { GoalState } from './machine';
import { GoalRunner } from './runner';

/** The goals of all sessions. */
export class Goals {
  readonly #runners = new Map<Session, GoalRunner>();

  constructor(
    private readonly context: Context,
    sessions: Sessions,
    private readonly reviews: Reviews,
  ) {
    for (const { sessionId, state } of context.database.goals.select())
      this.#of(sessions.get(sessionId), state).observe();
    context.changes.listen(() => {
      for (const runner of this.#runners.values()) runner.observe();
    });
  }

  async set(session: Session, condition: string, maxTurns: number): Promise<Goal> {
    await this.#requireAgents(session);
    this.#of(session).dispatch({ type: 'set', condition, maxTurns });
    return session.goal!;
  }

  async continue(session: Session): Promise<Goal> {
    if (!session.goal) throw new Refusal(`"${session.row.name}" has no goal.`);
    await this.#requireAgents(session);
    if (session.goal?.status !== 'paused') throw new Refusal('The goal is not paused.');
    this.#of(session).dispatch({ type: 'continue' });
    return session.goal;
  }

  clear(session: Session): Goal | null {
    const { goal } = session;
    this.#runners.get(session)?.dispatch({ type: 'clear' });
    this.#runners.delete(session);
    return goal;
  }

  async #requireAgents(session: Session) {
    if (session.row.agent === 'shell') throw new Refusal('A shell session has no agent to work towards a goal.');
    await evaluatorOf(this.context, session);
    if (session.state !== 'starting') session.liveRun();
  }

  #of(session: Session, stored: GoalState | null = null) {
    const runner = this.#runners.get(session) ?? new GoalRunner(this.context, session, this.reviews, stored);
    this.#runners.set(session, runner);
    return runner;
  }
}
