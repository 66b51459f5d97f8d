import { Archive, Trash2 } from 'lucide-react';
import type { Feature } from '../../state/feature';
import { showClosedSessions } from '../../state/navigation';
import { lazyView } from '../../ui/lazy-view';
import { expireEarlyDialog } from './dialogs';
import { ClosedNotice } from './Retention';

export { expireEarlyDialog } from './dialogs';

export const retention: Feature = {
  page: {
    name: 'closed-sessions',
    Content: lazyView('the closed sessions', async () => (await import('./ClosedSessions')).ClosedSessions),
  },
  SessionNotices: ClosedNotice,
  useCommands: ({ projects, workspace: { sessions } }) => ({
    general: [projects.length > 0 && { title: 'Closed sessions', icon: Archive, run: showClosedSessions }],
    cleanup: projects
      .filter(({ id }) => sessions.some(({ projectId, expiresAt }) => projectId === id && expiresAt !== null))
      .map((project) => ({
        title: 'Expire closed sessions early…',
        detail: project.label,
        icon: Trash2,
        run: () => expireEarlyDialog.open({ project }),
      })),
  }),
};
