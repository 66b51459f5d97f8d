import type { RestoreRequest } from '../../../shared/turns';
import type { Session } from '../../../shared/workspace';
import { openDialog } from '../../ui/dialog-state';

export const canRestore = (session: Session) => !session.expired && !session.folderGone;

export const previewRestore = (session: Session, request: RestoreRequest) =>
  openDialog({ kind: 'restore', session, request });
