import type { Feature } from '../../state/feature';
import { lazyView } from '../../ui/lazy-view';
import { filesCommands, folderCommands } from './commands';
import { OverwrittenNotice } from './OverwrittenNotice';
import { UnsavedBadge, useFollowDrafts } from './Unsaved';

export { showFile } from './open';
export { UnsavedNote } from './Unsaved';

export const files: Feature = {
  useInWindow: useFollowDrafts,
  tab: {
    view: 'files',
    label: 'Files',
    Content: lazyView('the files', async () => (await import('./FilesTab')).FilesTab),
    Badge: UnsavedBadge,
  },
  SessionNotices: OverwrittenNotice,
  useCommands: ({ session, view }) => ({ work: session && filesCommands(session, view) }),
  sessionMenu: (session) => ({ details: folderCommands(session) }),
};
