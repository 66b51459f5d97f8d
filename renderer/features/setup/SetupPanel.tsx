import { keepPreviousData, useQuery } from '@tanstack/react-query';
import { Play, RotateCw } from 'lucide-react';
import type { Session, SetupState } from '../../../shared/workspace';
import { api } from '../../engine/connection';
import { showVerify } from '../../state/navigation';
import { Banner } from '../../ui/Banner';
import { Button } from '../../ui/Button';
import { Dialog } from '../../ui/Dialog';
import { reportFailure } from '../../ui/toasts';
import { Output } from '../checks/CheckOutput';
import { useChecks } from '../checks/store';
import { resumeSession, runSetup } from '../sessions/actions';

const LIVE_EVERY_MS = 300;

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

export function SetupOutputDialog({ session }: { session: Session }) {
  return (
    <Dialog title="Set-up output">
      <div className="overflow-hidden rounded-md border *:border-t-0">
        <SetupOutput sessionId={session.id} setup={session.setup} />
      </div>
    </Dialog>
  );
}

function SetupOutput({ sessionId, setup }: { sessionId: string; setup: SetupState | null }) {
  const { data = '' } = useQuery({
    queryKey: ['setup', 'output', sessionId, setup?.status],
    queryFn: () => api.setup.output({ sessionId }),
    placeholderData: keepPreviousData,
    refetchInterval: setup?.status === 'running' && LIVE_EVERY_MS,
  });
  return <Output name="the set-up" text={data} empty="No output." />;
}
