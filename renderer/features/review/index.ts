import { FileDiff, SquareTerminal } from 'lucide-react';
import { isOpen } from '../../../shared/workspace';
import { KEYS } from '../../lib/keys';
import type { Feature } from '../../state/feature';
import { showReview, showTerminal } from '../../state/navigation';
import { lazyView } from '../../ui/lazy-view';

export const review: Feature = {
  tab: {
    view: 'review',
    label: 'Review',
    Content: lazyView('the review desk', async () => (await import('./ReviewDesk')).ReviewDesk),
  },
  useCommands: ({ session, view }) => ({
    work: session && [
      view === 'review'
        ? isOpen(session) && {
            title: 'Back to the terminal',
            icon: SquareTerminal,
            key: KEYS.review,
            run: () => showTerminal(session.id),
          }
        : {
            title: 'Review turns',
            icon: FileDiff,
            key: KEYS.review,
            run: () => showReview(session.id),
          },
    ],
  }),
};
