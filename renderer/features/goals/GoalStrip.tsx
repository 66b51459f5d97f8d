import { Play, X } from 'lucide-react';
import { canContinue, isRunning } from '../../../shared/goals';
import { isLive, type Session } from '../../../shared/workspace';
import { showVerify } from '../../state/navigation';
import { Button, IconButton } from '../../ui/Button';
import { clearGoal, continueGoal } from './commands';
import { GOAL_STATUS } from './status';

/** One line under the terminal, which says who is prompting the agent. */
export function GoalStrip({ session }: { session: Session }) {
  const { goal } = session;
  if (!goal) return null;
  const { Icon, ink, label } = GOAL_STATUS[goal.status];
  return (
    <section
      aria-label="Goal status"
      data-above-turn-bar
      className="flex h-9 shrink-0 items-center gap-2 border-t bg-panel pr-2.5 pl-3.5"
    >
      <button
        type="button"
        title={goal.lastReason ?? undefined}
        className="group flex h-7 min-w-0 flex-1 items-center gap-2 rounded-md text-left"
        onClick={() => showVerify(session.id)}
      >
        <Icon className={ink} />
        <span aria-live="polite" className={`shrink-0 font-medium ${ink}`}>
          {label}
        </span>
        <span dir="auto" className="truncate text-muted group-hover:text-text">
          {goal.pausedBecause ?? goal.condition}
        </span>
      </button>
      <span className="shrink-0 text-sm text-muted tabular-nums">
        {goal.turnsJudged} of {goal.maxTurns} turns
      </span>
      {canContinue(goal) && isLive(session) && (
        <Button variant="quiet" icon={Play} onClick={() => continueGoal(session)}>
          Continue
        </Button>
      )}
      <IconButton
        icon={X}
        label={isRunning(goal) ? 'Stop the goal' : 'Clear the goal'}
        onClick={() => clearGoal(session)}
      />
    </section>
  );
}
