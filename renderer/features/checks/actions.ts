import type { ChangedTests, ChecksState } from '../../../shared/checks';
import type { Session } from '../../../shared/workspace';
import { api } from '../../engine/connection';
import { showTerminal } from '../../state/navigation';
import { focusView } from '../../ui/focus';
import { lazyDialog } from '../../ui/lazy-dialog';
import { reportFailure } from '../../ui/toasts';
import { isFailure } from './status-styles';

/** The checks wait for a turn's end. */
export const inTurn = (session: Session) => session.workingSince !== null;

export const canSendFailures = (session: Session, { verdict, results }: ChecksState) =>
  session.state === 'idle' && verdict !== 'running' && results.some(isFailure);

/** A run that the user cancelled rejects too, which is no news to them. */
const cancelled = new Set<string>();

export function runChecks({ id }: Session) {
  cancelled.delete(id);
  reportFailure(
    api.checks.run({ sessionId: id }).catch((error: unknown) => {
      if (!cancelled.has(id)) throw error;
    }),
  );
}

export function cancelChecks({ id }: Session) {
  cancelled.add(id);
  reportFailure(api.checks.cancel({ sessionId: id }));
}

export const sendFailures = ({ id }: Session) =>
  reportFailure(api.checks.sendFailures({ sessionId: id }).then(() => showTerminal(id)));

export const setGate = ({ id }: Session, on: boolean) => reportFailure(api.checks.setGate({ sessionId: id, on }));

const changedTestsDialog = lazyDialog(
  'changed-tests',
  async () => (await import('./ChangedTestsDialog')).ChangedTestsDialog,
);

export const showChangedTests = (sessionId: string) => changedTestsDialog.open({ sessionId });

export function acceptTests(sessionId: string, { id }: ChangedTests) {
  reportFailure(api.checks.acceptTests({ sessionId, id }));
  focusView();
}
