import { setAsideNote } from '../../../shared/closing';
import type { Session } from '../../../shared/workspace';
import { api } from '../../engine/connection';
import { leaveSession, useNavigation } from '../../state/navigation';
import { showError, showSuccess } from '../../ui/toasts';
import { closeSessionDialog } from '../sessions';

/** Closes a session, with its worktree and its landed branch. What needs the user's word goes to the Close dialog. */
export async function finishSession(session: Session): Promise<void> {
  const result = await api.landing.finish({ sessionId: session.id });
  if (result.status === 'needs-consent') return closeSessionDialog.open({ session, losses: result.losses });
  if (useNavigation.getState().sessionId === session.id) leaveSession();
  for (const text of result.warnings) showError(text);
  const removed = result.branchDeleted
    ? ', and removed its worktree and branch.'
    : `, and removed its worktree. Work that has not landed stays on ${result.branch}.`;
  const aside = result.setAside.length > 0 ? ` ${setAsideNote(result.setAside)}` : '';
  showSuccess(`Closed “${session.name}”${session.ownWorktree ? removed : '.'}${aside}`);
}
