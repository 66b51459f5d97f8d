import type { RestoreResult } from '../../shared/turns';
import { closeDialog } from '../shell/dialog-state';
import { showReview } from '../shell/navigation';
import { count, turnList } from '../text/format';
import { Button } from '../ui/Button';
import { ChangeSummary, FilePath, RowList } from '../ui/files';
import { Note } from '../ui/Note';

const TURN_LINKS = 6;

export function RestorePreview({ sessionId, result }: { sessionId: string; result: RestoreResult }) {
  // The dialog itself shows a refusal that can be forced, beside the control that forces it.
  if (result.status === 'refused') return result.forceable ? null : <Note tone="attention">{result.reason}</Note>;
  if (result.status === 'conflict') return <Conflict sessionId={sessionId} files={result.files} turns={result.turns} />;
  return (
    <>
      {result.changes.length === 0 ? (
        <Note tone="info">The folder is already like that, so there is nothing to restore.</Note>
      ) : (
        <div>
          <h3 className="mb-1.5 font-medium">{count(result.changes.length, 'file')} will change</h3>
          <RowList label="Files that will change" items={result.changes}>
            {(change) => <ChangeSummary change={change} />}
          </RowList>
        </div>
      )}
      <p className="text-sm text-muted wrap-anywhere">
        {result.notes.join(' ')} {result.changes.length > 0 && 'Oops reverses this afterwards.'}
      </p>
    </>
  );
}

function Conflict({ sessionId, files, turns }: { sessionId: string; files: string[]; turns: number[] }) {
  const read = (n: number) => {
    closeDialog();
    showReview(sessionId, { kind: 'turn', n });
  };
  return (
    <>
      <Note tone="attention">
        This conflicts with {turns.length > 0 ? turnList(turns) : 'edits made outside a turn'}, so nothing was changed.{' '}
        {turns.length > 0
          ? 'Undo the later work first, or go back instead.'
          : 'Take those edits out first, or go back instead.'}
      </Note>
      <RowList label="Conflicting files" items={files}>
        {(path) => <FilePath path={path} />}
      </RowList>
      {turns.length > 0 && (
        <div className="flex flex-wrap gap-2">
          {turns.slice(-TURN_LINKS).map((n) => (
            <Button key={n} onClick={() => read(n)}>
              Read turn {n}
            </Button>
          ))}
        </div>
      )}
    </>
  );
}
