import { isLive, type Session } from '../../shared/workspace';
import { api } from '../engine/connection';
import { closeDialog } from '../shell/dialog-state';
import { showTerminal } from '../shell/navigation';

export const canAsk = (session: Session) => isLive(session) && session.agent !== 'shell';

export async function askToResolve(session: Session): Promise<void> {
  await api.landing.askToResolve({ sessionId: session.id });
  closeDialog();
  showTerminal(session.id);
}
