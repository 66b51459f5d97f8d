import { Play, Target, X } from 'lucide-react';
import { canContinue } from '../../../shared/goals';
import { isLive, type Session } from '../../../shared/workspace';
import { api } from '../../engine/connection';
import { available, type Command } from '../../ui/command';
import { focusView } from '../../ui/focus';
import { reportFailure } from '../../ui/toasts';
import { goalDialog } from './dialogs';

export const canSetGoal = (session: Session) => isLive(session) && session.takesPrompts;

export const askForGoal = (session: Session) => goalDialog.open({ session });

export function continueGoal(session: Session) {
  reportFailure(api.goal.continue({ sessionId: session.id }));
  focusView();
}

export function clearGoal(session: Session) {
  reportFailure(api.goal.clear({ sessionId: session.id }));
  focusView();
}

export const goalCommands = (session: Session): Command[] =>
  available([
    canSetGoal(session) && { title: 'Set a goal…', icon: Target, run: () => askForGoal(session) },
    isLive(session) &&
      canContinue(session.goal) && { title: 'Continue the goal', icon: Play, run: () => continueGoal(session) },
    !!session.goal && { title: 'Clear the goal', icon: X, run: () => clearGoal(session) },
  ]);
