import { changedTestsText, type ChangedTests } from '../../../shared/checks';
import type { Session } from '../../../shared/workspace';
import { useView } from '../../state/navigation';
import { Button } from '../../ui/Button';
import { Message } from '../../ui/Message';
import { Note } from '../../ui/Note';
import { acceptTests, showChangedTests } from './actions';
import { CheckBar } from './CheckBar';
import { CHECK_STYLES } from './status-styles';
import { useChecks } from './store';

interface Props {
  sessionId: string;
  tests: ChangedTests;
}

function Actions({ sessionId, tests }: Props) {
  return (
    <>
      <Button onClick={() => showChangedTests(sessionId)}>See the changed tests</Button>
      <Button onClick={() => acceptTests(sessionId, tests)}>Accept them</Button>
    </>
  );
}

export function ChangedTestsNote(props: Props) {
  return (
    <Note tone="attention">
      <Message>{changedTestsText(props.tests)}</Message>
      <div className="mt-2 mb-1 flex flex-wrap gap-2">
        <Actions {...props} />
      </div>
    </Note>
  );
}

/** Above the turn bar. The Verify tab says the same on its card. */
export function ChangedTestsBar({ session }: { session: Session }) {
  const tests = useChecks(session.id)?.changedTests;
  if (useView(session) === 'verify' || !tests || session.state === 'working') return null;
  return (
    <CheckBar label="Changed tests" look={CHECK_STYLES[tests.verdict]} text={changedTestsText(tests)}>
      <Actions sessionId={session.id} tests={tests} />
    </CheckBar>
  );
}
