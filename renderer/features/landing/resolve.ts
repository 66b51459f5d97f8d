import { isLive, type Session } from '../../../shared/workspace';
import { api } from '../../engine/connection';
import { showTerminal } from '../../state/navigation';
import { closeDialog } from '../../ui/dialog-state';

export const canAsk = (session: Session) => isLive(session) && session.takesPrompts;

export async function askToResolve(session: Session): Promise<void> {
  await api.landing.askToResolve({ sessionId: session.id });
  closeDialog();
  showTerminal(session.id);
}
