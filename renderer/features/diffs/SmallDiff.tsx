import type { FileChange } from '../../../shared/snapshots';
import { messageOf } from '../../lib/errors';
import { DiffLine } from './DiffLine';
import { encodingNote } from './encoding-note';
import { useDiff } from './read-diff';
import { rowsOf, withoutEnding, type TextDiff } from './rows';

const MOST_ROWS = 200;

const Caption = ({ children }: { children: string }) => <p className="px-3 py-1 text-sm text-muted">{children}</p>;

/** The opening of a file's diff, for a narrow column. `whenCut` stands under one that goes on. */
export function SmallDiff({ sessionId, change, whenCut }: { sessionId: string; change: FileChange; whenCut: string }) {
  const diff = useDiff(sessionId, change);
  if (diff.status === 'error') return <Caption>{messageOf(diff.error)}</Caption>;
  if (diff.status === 'pending' || diff.data.kind === 'binary') return null;
  return diff.data.kind === 'text' ? (
    <Lines diff={diff.data} whenCut={whenCut} />
  ) : (
    <Caption>Too large to show.</Caption>
  );
}

function Lines({ diff, whenCut }: { diff: TextDiff; whenCut: string }) {
  const rows = diff.hunks.length > 0 ? rowsOf(diff, 'unified', () => false) : [];
  const note = encodingNote(diff);
  return (
    <div className="pb-1.5">
      {note && <Caption>{note}</Caption>}
      {rows
        .slice(0, MOST_ROWS)
        .map((row, index) =>
          row.kind === 'gap' ? (
            <Caption key={index}>⋯</Caption>
          ) : (
            <DiffLine
              key={index}
              kind={row.hunk === null ? 'unchanged' : row.after === null ? 'removed' : 'added'}
              text={withoutEnding(row.after === null ? diff.before[row.before!]! : diff.after[row.after]!)}
              opensFile={(row.after ?? row.before) === 0}
            />
          ),
        )}
      {(diff.partial || rows.length > MOST_ROWS) && <Caption>{whenCut}</Caption>}
    </div>
  );
}
