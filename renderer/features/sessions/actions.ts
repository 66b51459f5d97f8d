import { useEffect } from 'react';
import type { Session } from '../../../shared/workspace';
import { api, useConnected } from '../../engine/connection';
import { currentWorkspace, liveSessionIn } from '../../engine/workspace';
import { showTerminal, useNavigation } from '../../state/navigation';
import { reportFailure, showError } from '../../ui/toasts';
import { sharedFolderDialog } from './dialogs';

export async function relaunch({ id }: Session) {
  await api.sessions.resume({ sessionId: id });
  showTerminal(id);
}

export function resumeSession(session: Session) {
  const other = liveSessionIn(session.cwd, currentWorkspace());
  if (other && other.id !== session.id) sharedFolderDialog.open({ session, other });
  else reportFailure(relaunch(session));
}

async function resumeSuspended() {
  if (!currentWorkspace().sessions.some(({ suspended }) => suspended)) return;
  const problems = await api.sessions.resumeSuspended({ first: useNavigation.getState().sessionId });
  if (problems.length > 0) showError(problems.join('\n'));
}

export const togglePin = ({ id, pinned }: Session) =>
  reportFailure(api.sessions.pin({ sessionId: id, pinned: !pinned }));

export function useResumeSuspended() {
  const connected = useConnected();
  useEffect(() => {
    if (connected) reportFailure(resumeSuspended());
  }, [connected]);
}
