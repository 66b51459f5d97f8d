import { GitPullRequest } from 'lucide-react';
import type { Feature } from '../../state/feature';
import { requestDialog } from './dialogs';
import { RequestNotice } from './RequestNotice';

export { DeliveryButton, DeliveryMark, deliveryText } from './DeliveryMark';

export const forge: Feature = {
  SessionNotices: RequestNotice,
  useCommands: ({ session }) => ({
    general: [
      session && {
        title: 'Show the pull request…',
        icon: GitPullRequest,
        run: () => requestDialog.open({ sessionId: session.id }),
      },
    ],
  }),
};
