import { Play, RotateCw } from 'lucide-react';
import type { Session } from '../../../shared/workspace';
import { api } from '../../engine/connection';
import { showVerify } from '../../state/navigation';
import { Banner } from '../../ui/Banner';
import { Button } from '../../ui/Button';
import { reportFailure } from '../../ui/toasts';
import { Trust, useChecks } from '../checks';
import { resumeSession } from '../sessions';
import { runSetup } from './actions';
import { SetupOutput } from './SetupOutput';

/** The set-up of the session's worktree, for as long as it runs or needs the user. */
export function SetupPanel({ session }: { session: Session }) {
  const { id: sessionId, setup } = session;
  const config = useChecks(sessionId)?.config;
  const untrusted = config?.status === 'untrusted';
  const asks = untrusted && setup?.status === 'asking';
  if (!setup || setup.status === 'done') return null;
  const running = setup.status === 'running';
  const actions = running ? (
    <Button onClick={() => reportFailure(api.setup.cancel({ sessionId }))}>Cancel</Button>
  ) : (
    <>
      {session.state === 'exited' ? (
        <Button icon={Play} onClick={() => resumeSession(session)}>
          Start anyway
        </Button>
      ) : (
        <Button variant="quiet" onClick={() => reportFailure(api.setup.dismiss({ sessionId }))}>
          Dismiss
        </Button>
      )}
      {untrusted ? (
        !asks && <Button onClick={() => showVerify(sessionId)}>See the commands</Button>
      ) : (
        <Button variant="primary" icon={RotateCw} onClick={() => runSetup(session)}>
          {setup.status === 'failed' ? 'Retry' : 'Set up now'}
        </Button>
      )}
    </>
  );
  return (
    <section aria-label="Set-up" className="shrink-0">
      <Banner tone={running ? 'info' : setup.status === 'failed' ? 'error' : 'attention'} actions={actions}>
        {running ? `${setup.text}…` : asks ? 'The agent waits for this worktree’s set-up.' : setup.text}
      </Banner>
      {asks && (
        <div className="flex max-h-72 flex-col gap-2.5 overflow-y-auto border-b p-3.5 *:shrink-0">
          <Trust projectId={session.projectId} config={config} />
        </div>
      )}
      {(running || setup.status === 'failed') && (
        <div className="-mt-px border-b">
          <SetupOutput sessionId={sessionId} setup={setup} />
        </div>
      )}
    </section>
  );
}
