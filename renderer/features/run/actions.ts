import { SERVER_TAB, type Session } from '../../../shared/workspace';
import { api } from '../../engine/connection';
import { showVerify } from '../../state/navigation';
import { reportFailure } from '../../ui/toasts';
import { useChecks } from '../checks';
import { showSideTerminal } from '../terminal';
import { changePreview } from './preview-state';

export const isServing = ({ terminals }: Session) =>
  terminals.some(({ tab, running }) => tab === SERVER_TAB && running);

/** What starts or stops the session's development server. Null if its project has none. */
export function useServerSwitch(session: Session | undefined): (() => void) | null {
  const config = useChecks(session?.id)?.config;
  if (!session || session.state === 'closed' || session.state === 'starting' || session.folderGone) return null;
  const sessionId = session.id;
  if (isServing(session)) return () => reportFailure(api.run.stop({ sessionId }));
  if (!config?.run) return null;
  if (config.status !== 'trusted') return () => showVerify(sessionId);
  return () => {
    changePreview(sessionId, { open: true });
    showSideTerminal(session, 'shown', SERVER_TAB);
    reportFailure(api.run.start({ sessionId }));
  };
}
