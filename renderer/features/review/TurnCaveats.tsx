import { NOT_COVERED_REASONS, type NotCovered } from '../../../shared/snapshots';
import type { Turn } from '../../../shared/turns';
import { count, inSentence, listSome } from '../../../shared/words';
import { FilePath, RowList } from '../../ui/files';
import { Note } from '../../ui/Note';
import { LabelIcon, turnLabels, type TurnLabel } from '../turns';

const MOST_NAMED = 5;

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
            {meaningOf(turn, label)}
          </span>
        </li>
      ))}
    </ul>
  );
}

function meaningOf(turn: Turn, { text, meaning }: TurnLabel) {
  if (text === 'partly undone') return `In ${listSome(turn.partlyUndone.map(inSentence), MOST_NAMED)}. ${meaning}`;
  return (text === turn.outcome && turn.error) || meaning;
}

export function NotCoveredFiles({ files }: { files: NotCovered[] }) {
  if (files.length === 0) return null;
  return (
    <Note tone={files.every(({ reason }) => reason === 'build-output') ? 'info' : 'attention'}>
      <details open={files.length <= 3}>
        <summary className="cursor-default">
          {count(files.length, 'path')} not covered:{' '}
          <span className="text-muted">not in the diff, and left alone by restores</span>
        </summary>
        <div className="mt-2 mb-1">
          <RowList label="Not covered" items={files}>
            {({ path, reason, commit }) => (
              <>
                <FilePath path={path} />
                <span className="ml-auto shrink-0 text-sm text-muted">
                  {NOT_COVERED_REASONS[reason]}
                  {commit && ` at ${commit.slice(0, 12)}`}
                </span>
              </>
            )}
          </RowList>
        </div>
      </details>
    </Note>
  );
}
