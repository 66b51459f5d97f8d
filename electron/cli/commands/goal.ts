import { InvalidArgumentError, type Command } from 'commander';
import { canContinue, DEFAULT_MAX_TURNS, MOST_TURNS, timeRunning, totalTokens, type Goal } from '../../../shared/goals';
import { isLive } from '../../../shared/workspace';
import { ordinal } from '../common/arguments';
import { print, printable, say } from '../common/output';
import { withSession, type GlobalOptions } from '../common/target';
import { refuseToAgents } from '../common/users-only';

const CLEAR = new Set(['clear', 'stop', 'off', 'reset', 'none', 'cancel']);
const CONTINUE = new Set(['continue', 'resume']);

const STATUS: Record<Goal['status'], string> = {
  working: 'running',
  judging: 'running; the evaluator is judging the last turn',
  paused: 'paused',
  met: 'met',
  'not-met': 'not met',
  'out-of-turns': 'stopped at its limit of turns, not met',
};

function turnLimit(text: string) {
  if (ordinal(text) > MOST_TURNS) throw new InvalidArgumentError(`Expected at most ${MOST_TURNS}.`);
  return Number(text);
}

function describe(goal: Goal): string {
  const { condition, status, pausedBecause, turnsJudged, maxTurns, lastReason } = goal;
  const seconds = Math.round(timeRunning(goal, Date.now()) / 1000);
  const rows = {
    Goal: condition,
    Status: pausedBecause ? `${STATUS[status]}. ${pausedBecause}` : STATUS[status],
    Time: seconds < 60 ? `${seconds}s` : `${Math.floor(seconds / 60)}m ${seconds % 60}s`,
    Turns: `${turnsJudged} used, of at most ${maxTurns}${goal.startedOver ? ', since the session was resumed' : ''}`,
    Tokens: totalTokens(goal).toLocaleString('en'),
    Reason: lastReason ?? 'none yet',
    ...(goal.reviewProblem && { Review: `did not start. ${goal.reviewProblem}` }),
  };
  const lines = Object.entries(rows).map(([label, text]) => label.padEnd(8) + text.replace(/\r?\n/g, '\n        '));
  return printable(lines.join('\n'));
}

export function addGoalCommands(program: Command, global: GlobalOptions): void {
  const show = (goal: Goal | null) =>
    print(global, goal && { ...goal, elapsedMs: timeRunning(goal, Date.now()) }, goal ? describe(goal) : '');

  program
    .command('goal')
    .description('keep the agent working until an evaluator finds a condition met; alone, show the status')
    .argument('[condition]', 'in quotes; or `clear` to end the goal, or `continue` to take up a paused one')
    .option('--max-turns <n>', `stop after this many turns (default: ${DEFAULT_MAX_TURNS})`, turnLimit)
    .action((condition: string | undefined, { maxTurns }: { maxTurns?: number }, command: Command) => {
      const word = condition?.trim().toLowerCase() ?? '';
      if (maxTurns && (condition === undefined || CLEAR.has(word) || CONTINUE.has(word))) {
        command.error('error: --max-turns goes with a new condition.');
      }
      return withSession(global, async ({ api, session, sessionId }) => {
        const isOwn = sessionId === process.env.TURNWISE_SESSION;
        if (condition !== undefined && session.goal && isOwn) refuseToAgents('change or end a goal');
        if (condition === undefined) {
          if (!session.goal) say('There is no goal. Set one with `turnwise goal "CONDITION"`.');
          show(session.goal);
          if (canContinue(session.goal) && isLive(session)) {
            say('Take it up with `turnwise goal continue`.');
          }
        } else if (CLEAR.has(word)) {
          say((await api.goal.clear({ sessionId })) ? 'Cleared the goal.' : 'There was no goal.');
          show(null);
        } else if (CONTINUE.has(word)) {
          show(await api.goal.continue({ sessionId }));
        } else {
          show(await api.goal.set({ sessionId, condition, maxTurns }));
          say(`${session.goal ? 'Replaced' : 'Set'} the goal. \`turnwise wait\` returns when it has come to rest.`);
        }
      });
    });
}
