import { Pencil, Pin, PinOff, Play, X } from 'lucide-react';
import { isLive, isOpen } from '../../../shared/workspace';
import type { Feature } from '../../state/feature';
import { resumeSession, togglePin, useResumeSuspended } from './actions';
import { closeSessionDialog, renameDialog } from './dialogs';
import { SessionNotices } from './SessionNotices';

export { resumeSession, togglePin } from './actions';
export { closeSessionDialog, renameDialog } from './dialogs';
export { SharedFolderWarning } from './SharedFolderWarning';
export { statusOf } from './status';
export { UnsavedOnClose } from './UnsavedOnClose';

export const sessions: Feature = {
  useInWindow: useResumeSuspended,
  SessionNotices,
  sessionMenu: (session) => ({
    agent: [
      !isLive(session) && {
        title: isOpen(session) ? 'Restart agent' : 'Resume session',
        icon: Play,
        run: () => resumeSession(session),
      },
    ],
    details: [{ title: 'Rename session…', icon: Pencil, run: () => renameDialog.open({ session }) }],
    end: [
      !session.expired && {
        title: session.pinned ? 'Unpin session' : 'Pin session',
        icon: session.pinned ? PinOff : Pin,
        run: () => togglePin(session),
      },
      isOpen(session) && { title: 'Close session…', icon: X, run: () => closeSessionDialog.open({ session }) },
    ],
  }),
};
