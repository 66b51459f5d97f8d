import { CircleStop, ScrollText, Wrench } from 'lucide-react';
import { isOpen } from '../../../shared/workspace';
import { api } from '../../engine/connection';
import type { Feature } from '../../state/feature';
import { reportFailure } from '../../ui/toasts';
import { runSetup } from './actions';
import { setupOutputDialog } from './dialogs';
import { SetupNotices } from './SetupNotices';

export const setup: Feature = {
  AboveTerminal: SetupNotices,
  useCommands: ({ session }) => ({
    pending: [
      session?.setup?.status === 'running' && {
        title: 'Cancel the set-up',
        icon: CircleStop,
        run: () => reportFailure(api.setup.cancel({ sessionId: session.id })),
      },
    ],
  }),
  sessionMenu: (session) => ({
    setup: [
      isOpen(session) &&
        session.ownWorktree &&
        !!session.setup &&
        session.setup.status !== 'running' && {
          title: 'Set up the worktree again',
          icon: Wrench,
          run: () => runSetup(session),
        },
      !session.expired &&
        session.setup?.status === 'done' && {
          title: 'Show the set-up’s output',
          icon: ScrollText,
          run: () => setupOutputDialog.open({ session }),
        },
    ],
  }),
};
