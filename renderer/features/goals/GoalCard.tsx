import { Play, Target } from 'lucide-react';
import type { ReactNode } from 'react';
import { canContinue, isRunning, totalTokens, type Goal } from '../../../shared/goals';
import { isLive, type Session } from '../../../shared/workspace';
import { duration, shortNumber } from '../../lib/format';
import { scrollsByKeys } from '../../lib/scrolling';
import { Button } from '../../ui/Button';
import { Elapsed } from '../../ui/Elapsed';
import { Note } from '../../ui/Note';
import { LevelCard } from '../checks';
import { settingsDialog } from '../settings';
import { askForGoal, canSetGoal, clearGoal, continueGoal } from './commands';
import { GOAL_STATUS } from './status';

export function GoalCard({ session }: { session: Session }) {
  const { goal } = session;
  const actions = (
    <>
      {goal && (
        <Button variant="quiet" onClick={() => clearGoal(session)}>
          {isRunning(goal) ? 'Stop' : 'Clear'}
        </Button>
      )}
      {canSetGoal(session) && (
        <Button icon={goal ? undefined : Target} onClick={() => askForGoal(session)}>
          {goal ? 'Replace…' : 'Set a goal…'}
        </Button>
      )}
      {canContinue(goal) && isLive(session) && (
        <Button variant="primary" icon={Play} onClick={() => continueGoal(session)}>
          Continue
        </Button>
      )}
    </>
  );
  return (
    <LevelCard level={3} actions={actions}>
      {goal ? <Status goal={goal} /> : <NoGoal session={session} />}
    </LevelCard>
  );
}

function NoGoal({ session }: { session: Session }) {
  if (!session.takesPrompts) return <p className="text-muted">A shell has no agent to work towards a goal.</p>;
  return (
    <p className="text-muted">
      No goal is set. The evaluator reads the diff and the checks, and can change nothing.{' '}
      <button
        type="button"
        className="text-accent hover:underline"
        onClick={() => settingsDialog.open({ section: 'Verification' })}
      >
        Choose the evaluator…
      </button>
    </p>
  );
}

function Status({ goal }: { goal: Goal }) {
  const { condition, pausedBecause, lastReason, turnsJudged, maxTurns, ranMs, runningSince } = goal;
  const { Icon, ink, label } = GOAL_STATUS[goal.status];
  return (
    <>
      <Prose className="font-medium">{condition}</Prose>
      <div className="flex flex-wrap items-center gap-x-5 gap-y-1">
        <span role="status" className={`flex items-center gap-1.5 font-medium ${ink}`}>
          <Icon />
          {label}
        </span>
        <Figure label="Time">
          {runningSince === null ? duration(ranMs) : <Elapsed since={runningSince - ranMs} />}
        </Figure>
        <Figure label="Turns used">
          {turnsJudged} of {maxTurns}
        </Figure>
        <Figure label="Tokens">{shortNumber(totalTokens(goal))}</Figure>
      </div>
      {goal.startedOver && (
        <p className="text-sm text-muted">These started over when you resumed the closed session.</p>
      )}
      {pausedBecause && <Note tone="attention">{pausedBecause}</Note>}
      {goal.reviewProblem && <Note tone="attention">The review did not start. {goal.reviewProblem}</Note>}
      {lastReason && (
        <div className="border-l-2 pl-3">
          <h3 className="text-sm text-muted">Last reason</h3>
          <Prose>{lastReason}</Prose>
        </div>
      )}
    </>
  );
}

function Figure({ label, children }: { label: string; children: ReactNode }) {
  return (
    <span className="tabular-nums">
      <span className="text-muted">{label}</span> {children}
    </span>
  );
}

function Prose({ className = '', children }: { className?: string; children: string }) {
  return (
    <p
      dir="auto"
      ref={scrollsByKeys}
      className={`max-h-40 overflow-y-auto whitespace-pre-wrap wrap-anywhere ${className}`}
    >
      {children}
    </p>
  );
}
