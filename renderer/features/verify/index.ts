import { ShieldCheck, SquareTerminal } from 'lucide-react';
import { isOpen } from '../../../shared/workspace';
import { KEYS } from '../../lib/keys';
import type { Feature } from '../../state/feature';
import { showTerminal, showVerify } from '../../state/navigation';
import { VerifyTab } from './VerifyTab';

export const verify: Feature = {
  tab: {
    view: 'verify',
    label: 'Verify',
    Content: VerifyTab,
  },
  useCommands: ({ session, view }) => ({
    work: [
      session &&
        isOpen(session) &&
        (view === 'verify'
          ? {
              title: 'Back to the terminal',
              icon: SquareTerminal,
              key: KEYS.verify,
              run: () => showTerminal(session.id),
            }
          : {
              title: 'Verify the work',
              icon: ShieldCheck,
              key: KEYS.verify,
              run: () => showVerify(session.id),
            }),
    ],
  }),
};
