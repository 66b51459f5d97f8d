import { implement } from '@orpc/server';
import { canContinue, goalContract } from '../../../shared/goals';
import { Refusal } from '../../base/refusal';
import { defineFeature, type Session } from '../../sessions';
import { evaluatorOf } from './evaluate';
import { goalsTable } from './rows';
import { goalRunnerOf } from './runner';

/** Keeps an agent at work until a second one judges that a condition is met. */
export const goalsFeature = defineFeature({
  tables: [goalsTable],
  create({ context, sessions }) {
    context.events.on('snapshot', (session, snapshot) =>
      goalRunnerOf(session).snapshotTaken(snapshot).catch(console.error),
    );
    const api = implement(goalContract);
    const of = ({ sessionId }: { sessionId: string }) => sessions.get(sessionId);

    return {
      routes: {
        goal: {
          set: api.set.handler(({ input }) => setGoal(of(input), input.condition, input.maxTurns)),
          continue: api.continue.handler(({ input }) => continueGoal(of(input))),
          clear: api.clear.handler(({ input }) => clearGoal(of(input))),
        },
      },
      describeSession: (session: Session) => ({ goal: goalRunnerOf(session).view }),
      start() {
        const observe = (session: Session) => goalRunnerOf(session).observe();
        sessions.active().forEach(observe);
        sessions.onChange(observe);
      },
    };
  },
});

async function setGoal(session: Session, condition: string, maxTurns: number) {
  await requireAgents(session);
  const runner = goalRunnerOf(session);
  runner.dispatch({ type: 'set', condition, maxTurns });
  return runner.view!;
}

async function continueGoal(session: Session) {
  const runner = goalRunnerOf(session);
  if (!runner.view) throw new Refusal(`"${session.row.name}" has no goal.`);
  await requireAgents(session);
  if (!canContinue(runner.view)) throw new Refusal('The goal is not paused.');
  runner.dispatch({ type: 'continue' });
  return runner.view;
}

function clearGoal(session: Session) {
  const runner = goalRunnerOf(session);
  const { view } = runner;
  runner.dispatch({ type: 'clear' });
  return view;
}

async function requireAgents(session: Session) {
  if (!session.takesPrompts) throw new Refusal('A shell session has no agent to work towards a goal.');
  await evaluatorOf(session.context, session);
  if (session.state !== 'starting') session.liveRun();
}
