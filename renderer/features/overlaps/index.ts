import { GitMergeConflict } from 'lucide-react';
import { isOpen } from '../../../shared/workspace';
import type { Feature } from '../../state/feature';
import { ConflictNotice } from './ConflictNotice';
import { overlapsDialog } from './dialogs';
import { useFollowOverlaps } from './overlaps';

export { AlsoChanged, ConflictMark } from './marks';

export const overlaps: Feature = {
  useInWindow: useFollowOverlaps,
  SessionNotices: ConflictNotice,
  sessionMenu: (session) => ({
    views: [
      isOpen(session) && {
        title: 'Overlaps with other sessions',
        icon: GitMergeConflict,
        run: () => overlapsDialog.open({ session }),
      },
    ],
  }),
};
