import { Play, Send, Square } from 'lucide-react';
import type { ChecksState, Verdict } from '../../../shared/checks';
import type { Session } from '../../../shared/workspace';
import { hasAgent, useWorkspace } from '../../engine/workspace';
import { Button } from '../../ui/Button';
import { Note } from '../../ui/Note';
import { WhenLoaded } from '../../ui/WhenLoaded';
import { cancelChecks, canSendFailures, inTurn, runChecks, sendFailures } from './actions';
import { ChangedTestsNote } from './ChangedTests';
import { CheckList, ResultRow, RunningRow, UncheckedRow } from './CheckRow';
import { canRun } from './config';
import { GateSwitch, stoppedText } from './GateSwitch';
import { LevelCard } from './LevelCard';
import { useChecks, useLoadableChecks } from './store';
import { Suggestions } from './Suggestions';
import { Trust } from './Trust';

export function ChecksCard({ session }: { session: Session }) {
  const checks = useLoadableChecks(session.id);
  const agent = hasAgent(session, useWorkspace());
  return (
    <LevelCard level={2} actions={<RunButton session={session} />}>
      <WhenLoaded result={checks} loading="Reading the checks…">
        {(state) => (
          <>
            {state.gate.stopped && <Note tone="attention">{stoppedText(state.gate.stopped, state.changedTests)}</Note>}
            <Checks session={session} state={state} />
            {(state.gate.on || (agent && canRun(state.config))) && <GateSwitch session={session} state={state} />}
          </>
        )}
      </WhenLoaded>
    </LevelCard>
  );
}

/** One button for both, so that it keeps the keyboard. */
function RunButton({ session }: { session: Session }) {
  const state = useChecks(session.id);
  const running = state?.verdict === 'running';
  if (!state || !(running || canRun(state.config))) return null;
  return (
    <Button
      disabled={!running && inTurn(session)}
      icon={running ? Square : Play}
      onClick={() => (running ? cancelChecks : runChecks)(session)}
    >
      {running ? 'Cancel' : 'Run now'}
    </Button>
  );
}

interface Props {
  session: Session;
  state: ChecksState;
}

function Checks({ session, state }: Props) {
  const { config } = state;
  if (config.status === 'malformed') {
    return (
      <>
        <Note tone="error">{config.problem}</Note>
        <p className="text-sm text-muted">No check runs until the file is mended.</p>
      </>
    );
  }
  if (config.status === 'untrusted') return <Trust projectId={session.projectId} config={config} />;
  if (config.checks.length === 0) return <Suggestions projectId={session.projectId} config={config} />;
  return <Results session={session} state={state} />;
}

const SUMMARIES: Partial<Record<Verdict, string>> = {
  unchecked: 'Not every check has run on these files.',
  running: 'Checking the files as they are now…',
  passed: 'Every check passes on the files as they are now.',
  failed: 'The files as they are now do not pass.',
  'not-set-up':
    'The worktree is not set up: a command was not found. Install what the checks need, and run them again.',
  stale: 'The files or the commands have changed since the last run, so it says nothing about the present.',
};

function Results({ session, state }: Props) {
  const { config, results, running, verdict, tryingTests, changedTests } = state;
  const canSend = hasAgent(session, useWorkspace()) && canSendFailures(session, state);
  return (
    <>
      <CheckList label="Checks">
        {config.checks.map((check) => {
          const result = results.find(({ name }) => name === check.name);
          if (running?.name === check.name)
            return <RunningRow key={check.name} sessionId={session.id} check={check} since={running.startedAt} />;
          if (!result) return <UncheckedRow key={check.name} check={check} />;
          const mark = changedTests?.checks.includes(check.name) ? changedTests.verdict : null;
          return (
            <ResultRow
              key={`${check.name} ${result.n}`}
              sessionId={session.id}
              result={result}
              run={check.run}
              mark={mark}
            />
          );
        })}
      </CheckList>
      {changedTests && <ChangedTestsNote sessionId={session.id} tests={changedTests} />}
      <div className={changedTests ? 'hidden' : 'flex items-center gap-2'}>
        <p role="status" className="min-w-0 flex-1 text-sm text-muted">
          {tryingTests ? 'Tests have changed, so the checks run again with them as they were…' : SUMMARIES[verdict]}
        </p>
        {canSend && (
          <Button icon={Send} onClick={() => sendFailures(session)}>
            Send failures to the agent
          </Button>
        )}
      </div>
    </>
  );
}
