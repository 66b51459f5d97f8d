import { ShieldAlert, ShieldQuestionMark } from 'lucide-react';
import { create } from 'zustand';
import type { Session } from '../../../shared/workspace';
import { showVerify } from '../../state/navigation';
import { Banner } from '../../ui/Banner';
import { Button } from '../../ui/Button';
import { focusView } from '../../ui/focus';
import { stoppedText } from './GateSwitch';
import { useChecks } from './store';

/** For each project, the state of its file that the user has put off. A change to it asks again. */
const usePutOff = create<Record<string, string>>(() => ({}));

/** What keeps the checks or the gate from working until the user steps in. */
export function CheckNotices({ session }: { session: Session }) {
  const { config, changedTests } = useChecks(session.id) ?? {};
  const putOff = usePutOff((projects) => projects[session.projectId]);
  // The set-up's own notice says the same.
  const told = session.setup?.status === 'skipped' || session.setup?.status === 'asking';
  // A newly queued prompt would wait behind those that the failed turn has paused.
  const canRelease = session.queue.some(({ paused }) => paused);
  const version = config && (config.problem ?? config.fingerprint);
  const open = (label: string) => <Button onClick={() => showVerify(session.id)}>{label}</Button>;
  const notNow = (
    <Button
      variant="quiet"
      onClick={() => {
        usePutOff.setState({ [session.projectId]: version! });
        focusView();
      }}
    >
      Not now
    </Button>
  );
  return (
    <>
      {session.gate.stopped && (
        <Banner tone="attention" icon={ShieldAlert} actions={open('See the checks')}>
          {stoppedText(session.gate.stopped, changedTests)}
        </Banner>
      )}
      {session.gate.held && (
        <Banner tone="info" icon={ShieldAlert}>
          {`${session.gate.held} Type a prompt to the agent${canRelease ? ', or click Send now on a queued one,' : ''} to go on.`}
        </Banner>
      )}
      {config?.status === 'untrusted' && version !== putOff && !told && (
        <Banner
          tone="attention"
          icon={ShieldQuestionMark}
          actions={
            <>
              {notNow}
              {open('See the commands')}
            </>
          }
        >
          Nothing in `.turnwise.json` runs until you trust it.
        </Banner>
      )}
      {config?.status === 'malformed' && version !== putOff && !told && (
        <Banner tone="attention" actions={notNow}>
          {`No check runs. ${config.problem}`}
        </Banner>
      )}
    </>
  );
}
