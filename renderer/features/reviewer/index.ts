import { ScanSearch } from 'lucide-react';
import { isOpen } from '../../../shared/workspace';
import type { Feature } from '../../state/feature';
import { lazyView } from '../../ui/lazy-view';
import { askForReview } from './ask-for-review';

export const ReviewCard = lazyView('the second opinion', async () => (await import('./ReviewCard')).ReviewCard);

export const reviewer: Feature = {
  useCommands: ({ session }) => ({
    work: [
      session &&
        isOpen(session) && {
          title: 'Get a second opinion…',
          icon: ScanSearch,
          run: () => askForReview(session.id),
        },
    ],
  }),
};
