import type { FileChange } from '../../../shared/snapshots';
import { messageOf } from '../../lib/errors';
import { Revealed } from '../../ui/Revealed';
import { rowsOf, useDiff, withoutEnding, type TextDiff } from '../review';

const MOST_ROWS = 200;
const MOST_COLUMNS = 500;

const LINE_STYLES = {
  removed: { sign: '−', surface: 'bg-removed-tint/11', ink: 'text-removed' },
  added: { sign: '+', surface: 'bg-added-tint/11', ink: 'text-added' },
  unchanged: { sign: '', surface: 'text-muted', ink: '' },
};

const Caption = ({ children }: { children: string }) => <p className="px-3 py-1 text-sm text-muted">{children}</p>;

/** The opening of a file's diff, for a narrow column. */
export function SmallDiff({ sessionId, change }: { sessionId: string; change: FileChange }) {
  const diff = useDiff(sessionId, change);
  if (diff.status === 'error') return <Caption>{messageOf(diff.error)}</Caption>;
  if (diff.status === 'pending' || diff.data.kind === 'binary') return null;
  return diff.data.kind === 'text' ? <Lines diff={diff.data} /> : <Caption>Too large to show.</Caption>;
}

function Lines({ diff }: { diff: TextDiff }) {
  const rows = diff.hunks.length > 0 ? rowsOf(diff, 'unified', () => false) : [];
  return (
    <div className="pb-1.5">
      {rows.slice(0, MOST_ROWS).map((row, index) => {
        if (row.kind === 'gap') return <Caption key={index}>⋯</Caption>;
        const { sign, surface, ink } =
          LINE_STYLES[row.hunk === null ? 'unchanged' : row.after === null ? 'removed' : 'added'];
        const line = withoutEnding(row.after === null ? diff.before[row.before!]! : diff.after[row.after]!);
        return (
          <div key={index} className={`flex min-h-5 pr-2 font-mono text-sm/5 ${surface}`}>
            <span className={`w-6 shrink-0 text-center select-none ${ink}`}>{sign}</span>
            <span className="min-w-0 whitespace-pre-wrap wrap-anywhere">
              <Revealed opensFile={(row.after ?? row.before) === 0}>{line.slice(0, MOST_COLUMNS)}</Revealed>
              {line.length > MOST_COLUMNS && '…'}
            </span>
          </div>
        );
      })}
      {(diff.partial || rows.length > MOST_ROWS) && <Caption>The rest is under Review.</Caption>}
    </div>
  );
}
