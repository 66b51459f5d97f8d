import { ArrowRightLeft, GitFork, RotateCw } from 'lucide-react';
import type { Turn } from '../../../shared/turns';
import type { Session } from '../../../shared/workspace';
import { available } from '../../ui/command';
import { forkDialog, retryDialog } from './dialogs';

export const forkCommands = (session: Session, turn: Turn) =>
  session.expired || !turn.pre
    ? []
    : available([
        { title: 'Fork from here…', icon: GitFork, run: () => forkDialog.open({ session, turn }) },
        { title: 'Try again…', icon: RotateCw, run: () => retryDialog.open({ session, turn }) },
        {
          title: 'Hand over to another agent…',
          icon: ArrowRightLeft,
          run: () => forkDialog.open({ session, turn, handsOver: true }),
        },
      ]);
