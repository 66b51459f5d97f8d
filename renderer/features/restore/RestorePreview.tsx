import type { RestoreResult } from '../../../shared/turns';
import { count } from '../../../shared/words';
import { ChangeSummary, RowList } from '../../ui/files';
import { Note } from '../../ui/Note';

export function RestorePreview({ result }: { result: Exclude<RestoreResult, { status: 'conflict' }> }) {
  // The dialog itself shows a refusal that can be forced, beside the control that forces it.
  if (result.status === 'refused') return result.forceable ? null : <Note tone="attention">{result.reason}</Note>;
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
