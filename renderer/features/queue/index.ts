import { ListPlus } from 'lucide-react';
import { isLive } from '../../../shared/workspace';
import type { Feature } from '../../state/feature';
import { queueCommands } from './commands';
import { queuePromptDialog } from './dialogs';
import { QueuedPrompts } from './QueuedPrompts';

export { QueuedPrompts } from './QueuedPrompts';

export const queue: Feature = {
  BelowTerminal: QueuedPrompts,
  useCommands: ({ session }) => ({ pending: session && queueCommands(session) }),
  sessionMenu: (session) => ({
    agent: [
      isLive(session) && {
        title: 'Queue a prompt…',
        icon: ListPlus,
        run: () => queuePromptDialog.open({ session }),
      },
    ],
  }),
};
