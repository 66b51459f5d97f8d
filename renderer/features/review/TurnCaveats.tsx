import { NOT_COVERED_REASONS, type NotCovered } from '../../../shared/snapshots';
import type { Turn } from '../../../shared/turns';
import { count } from '../../../shared/words';
import { useTimeline } from '../../engine/timeline';
import { FilePath, RowList } from '../../ui/files';
import { Note } from '../../ui/Note';
import { LabelIcon, turnLabels } from '../turns';

/** Spells out each label of a turn. */
export function TurnLabels({ turn }: { turn: Turn }) {
  return (
    <ul aria-label="Labels" className="flex flex-col gap-1.5 empty:hidden">
      {turnLabels(turn).map((label) => (
        <li key={label.text} className="flex items-baseline gap-2 text-sm">
          <span
            className={`inline-flex shrink-0 items-center gap-1 self-start rounded-full bg-current/10 px-2 py-0.5 font-medium ${label.ink}`}
          >
            <LabelIcon label={label} />
            <span className="first-letter:uppercase">{label.text}</span>
          </span>
          <span dir="auto" className="pt-0.5 text-muted wrap-anywhere">
            {(label.text === turn.outcome && turn.error) || label.meaning}
          </span>
        </li>
      ))}
    </ul>
  );
}

/** The restores that have taken out parts of a turn that is otherwise still there. */
export function UndoneParts({ sessionId, turn }: { sessionId: string; turn: Turn }) {
  const standing = useTimeline(sessionId).restores.filter(({ reversed }) => !reversed);
  const putBack = standing.findLastIndex(
    ({ request }) => (request.kind === 'redo' || request.kind === 'back') && request.turn === turn.n,
  );
  const parts = standing.slice(putBack + 1).flatMap(({ request }) => {
    if (request.kind !== 'undo' || request.turn !== turn.n || !request.file) return [];
    return request.hunk ? `the hunk at ${request.file}:${request.hunk.newStart + 1}` : request.file;
  });
  if (turn.undone || parts.length === 0) return null;
  return <Note tone="info">Partly undone: {parts.join(', ')}. The diff still shows all that the turn did.</Note>;
}

export function NotCoveredFiles({ files }: { files: NotCovered[] }) {
  if (files.length === 0) return null;
  return (
    <Note tone="attention">
      <details open={files.length <= 3}>
        <summary className="cursor-default">
          {count(files.length, 'path')} not covered:{' '}
          <span className="text-muted">not in the diff, and left alone by restores</span>
        </summary>
        <div className="mt-2 mb-1">
          <RowList label="Not covered" items={files}>
            {({ path, reason }) => (
              <>
                <FilePath path={path} />
                <span className="ml-auto shrink-0 text-sm text-muted">{NOT_COVERED_REASONS[reason]}</span>
              </>
            )}
          </RowList>
        </div>
      </details>
    </Note>
  );
}
