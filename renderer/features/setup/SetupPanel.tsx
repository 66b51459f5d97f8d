import { Play, RotateCw } from 'lucide-react';
import type { Session } from '../../../shared/workspace';
import { api } from '../../engine/connection';
import { showVerify } from '../../state/navigation';
import { Banner } from '../../ui/Banner';
import { Button } from '../../ui/Button';
import { reportFailure } from '../../ui/toasts';
import { useChecks } from '../checks';
import { resumeSession } from '../sessions';
import { runSetup } from './actions';
import { SetupOutput } from './SetupOutput';

/** The set-up of the session's worktree, for as long as it runs or needs the user. */
export function SetupPanel({ session }: { session: Session }) {
  const { id: sessionId, setup } = session;
  const untrusted = useChecks(sessionId)?.config.status === 'untrusted';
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
        <Button onClick={() => showVerify(sessionId)}>See the commands</Button>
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
        {running ? `${setup.text}…` : setup.text}
      </Banner>
      {setup.status !== 'skipped' && (
        <div className="-mt-px border-b">
          <SetupOutput sessionId={sessionId} setup={setup} />
        </div>
      )}
    </section>
  );
}
