import type { RestoreRequest } from '../../../shared/turns';
import type { Session } from '../../../shared/workspace';
import { restoreDialog } from './dialogs';

export const canRestore = (session: Session) => !session.expired && !session.folderGone;

export const previewRestore = (session: Session, request: RestoreRequest) => restoreDialog.open({ session, request });
