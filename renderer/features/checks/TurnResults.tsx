import { CHANGED_TESTS, type CheckEdit } from '../../../shared/checks';
import { count } from '../../../shared/words';
import { messageOf } from '../../lib/errors';
import { FilePath, RowList } from '../../ui/files';
import { Loading } from '../../ui/Loading';
import { Note } from '../../ui/Note';
import { ChangedTestsNote } from './ChangedTests';
import { useResult } from './CheckOutput';
import { CheckList, ResultRow } from './CheckRow';
import { changedTestsOf } from './marks';
import { useChecks } from './store';
import { useMarks } from './useMarks';

/** What the checks said of one turn's files, and what the turn did to the checks. */
export function TurnResults({ sessionId, turn }: { sessionId: string; turn: number }) {
  const marks = useMarks(sessionId).get(turn);
  const present = useChecks(sessionId)?.changedTests;
  if (!marks) return null;
  const mark = changedTestsOf(marks);
  const { status, results, missing, edits } = marks;
  return (
    <>
      {mark &&
        (present ? (
          <ChangedTestsNote sessionId={sessionId} tests={present} />
        ) : (
          <Note tone="attention">{`As this turn left it, the work ${CHANGED_TESTS[mark]}.`}</Note>
        ))}
      {edits.length > 0 && <Edits edits={edits} />}
      {results.length > 0 && (
        <CheckList label="Checks of this turn">
          {results.map(({ n }) => (
            <StoredRow key={n} sessionId={sessionId} n={n} stale={status === 'stale'} />
          ))}
        </CheckList>
      )}
      {missing.length > 0 && <p className="text-sm text-muted">Did not run on this turn: {missing.join(', ')}.</p>}
      {status === 'running' && <Loading>The checks are running…</Loading>}
    </>
  );
}

function StoredRow({ sessionId, n, stale }: { sessionId: string; n: number; stale: boolean }) {
  const result = useResult(sessionId, n);
  if (result.status === 'success') return <ResultRow sessionId={sessionId} result={{ ...result.data, stale }} />;
  return <li className="min-h-[35px] px-3 py-2 text-muted">{result.status === 'error' && messageOf(result.error)}</li>;
}

function Edits({ edits }: { edits: CheckEdit[] }) {
  return (
    <Note tone="attention">
      This turn made {count(edits.length, 'edit')} to what the checks are made of, so a pass may mean less.
      <div className="mt-2 mb-1">
        <RowList label="Edits to the checks" items={edits}>
          {({ path, text }) => (
            <>
              <FilePath path={path} />
              <span title={text} className="ml-auto truncate text-sm text-muted">
                {text}
              </span>
            </>
          )}
        </RowList>
      </div>
    </Note>
  );
}
