import { Archive, CircleStop, Play } from 'lucide-react';
import type { Session } from '../../../shared/workspace';
import { agentName, useWorkspace } from '../../engine/workspace';
import { Banner } from '../../ui/Banner';
import { Button } from '../../ui/Button';
import { openDialog } from '../../ui/dialog-state';
import { OverwrittenNotice } from '../files/OverwrittenNotice';
import { ConflictNotice } from '../overlaps/ConflictNotice';
import { ClosedSessionActions, Retention } from '../retention/Retention';
import { resumeSession } from './actions';

export function SessionNotices({ session }: { session: Session }) {
  return (
    <>
      {session.problem && <Banner tone="error">{session.problem}</Banner>}
      {session.state === 'exited' && session.setup?.status !== 'failed' && <Exited session={session} />}
      <OverwrittenNotice session={session} />
      <ConflictNotice session={session} />
      {session.state === 'closed' && (
        <Banner tone="info" icon={Archive} actions={<ClosedSessionActions session={session} />}>
          Closed{session.folderGone && ', and its worktree removed'} · <Retention session={session} />
        </Banner>
      )}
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
          <Button onClick={() => openDialog({ kind: 'close', session })}>Close session…</Button>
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
