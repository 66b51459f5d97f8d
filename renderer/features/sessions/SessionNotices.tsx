import { CircleStop, Play } from 'lucide-react';
import { holdsAgent, type Session } from '../../../shared/workspace';
import { agentName, useWorkspace } from '../../engine/workspace';
import { Banner } from '../../ui/Banner';
import { Button } from '../../ui/Button';
import { resumeSession } from './actions';
import { closeSessionDialog } from './dialogs';
import { SetAsideNotice } from './SetAsideNotice';

export function SessionNotices({ session }: { session: Session }) {
  return (
    <>
      {session.problem && <Banner tone="error">{session.problem}</Banner>}
      {session.state === 'exited' && !holdsAgent(session.setup) && <Exited session={session} />}
      <SetAsideNotice session={session} />
    </>
  );
}

function Exited({ session }: { session: Session }) {
  const name = agentName(session, useWorkspace());
  const { exitCode, folderGone } = session;
  const ending = exitCode === null ? 'is not running' : exitCode === 0 ? 'has exited' : `exited with code ${exitCode}`;
  return (
    <Banner
      tone={exitCode || folderGone ? 'attention' : 'info'}
      icon={CircleStop}
      actions={
        <>
          <Button onClick={() => closeSessionDialog.open({ session })}>Close session…</Button>
          <Button variant="primary" icon={Play} onClick={() => resumeSession(session)}>
            Restart
          </Button>
        </>
      }
    >
      {name} {ending}.{' '}
      <span className="text-muted">
        {folderGone ? 'Its folder is gone; its turns are kept.' : 'Its files and turns are kept.'}
      </span>
    </Banner>
  );
}
