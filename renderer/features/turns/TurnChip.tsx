import type { MouseEvent } from 'react';
import type { Turn } from '../../../shared/turns';
import { usageOf } from '../../../shared/usage';
import { count, inSentence, listSome } from '../../../shared/words';
import { DiffStat } from '../../ui/DiffStat';
import { FilePath } from '../../ui/files';
import { Tooltip } from '../../ui/Tooltip';
import { usageText } from '../../ui/UsageFigure';
import { iconsOf, MarkIcons, MarkList, type TurnMarks } from '../checks';
import { chipWidth, emptySummary, hasStat } from './fit';
import { turnLabels, turnTitle } from './labels';
import { LabelIcon } from './TurnRow';

const FILES_ON_HOVER = 6;

export const CHIP =
  'flex h-6 shrink-0 items-center justify-center gap-[1ch] rounded-md border font-mono text-sm whitespace-nowrap hover:bg-raised aria-expanded:border-accent aria-[current=true]:border-accent';

export function TurnChip({
  turn,
  marks,
  current,
  onClick,
}: {
  turn: Turn;
  marks: TurnMarks | undefined;
  current: boolean;
  onClick: (event: MouseEvent) => void;
}) {
  const labels = turnLabels(turn);
  const summary = hasStat(turn) ? `+${turn.added} −${turn.removed}` : emptySummary(turn);
  return (
    <Tooltip content={<Preview turn={turn} marks={marks} />}>
      <button
        type="button"
        aria-label={[`Turn ${turn.n}`, summary, ...[...labels, ...iconsOf(marks)].map(({ text }) => text)].join(', ')}
        aria-current={current}
        className={`${CHIP} text-muted ${turn.undone ? 'border-dashed border-edge' : ''}`}
        style={{ width: chipWidth(turn, marks) }}
        onClick={onClick}
      >
        {turn.n}
        <span className={turn.undone ? '**:text-muted' : ''}>
          {hasStat(turn) ? <DiffStat added={turn.added} removed={turn.removed} /> : summary}
        </span>
        {labels[0] && <LabelIcon label={labels[0]} />}
        <MarkIcons marks={marks} />
      </button>
    </Tooltip>
  );
}

function Preview({ turn, marks }: { turn: Turn; marks: TurnMarks | undefined }) {
  const more = turn.files.length - FILES_ON_HOVER;
  const deleted = turn.notCovered.flatMap(({ path, reason }) => (reason === 'deleted' ? inSentence(path) : []));
  const facts = [`Turn ${turn.n}`, ...turnLabels(turn).map(({ text }) => text), usageText(usageOf(turn))];
  return (
    <div className="flex flex-col gap-1 py-0.5">
      <p className="text-muted">{facts.filter(Boolean).join(' · ')}</p>
      <p dir="auto" className="line-clamp-4 text-base whitespace-pre-line">
        {turn.prompt.trim().slice(0, 600) || turnTitle(turn)}
      </p>
      {turn.files.length > 0 && (
        <div className="mt-0.5 border-t pt-1.5">
          {turn.files.slice(0, FILES_ON_HOVER).map((path) => (
            <FilePath key={path} path={path} />
          ))}
          {more > 0 && <p className="text-muted">and {count(more, 'more file')}</p>}
        </div>
      )}
      {deleted.length > 0 && (
        <p className="text-attention wrap-anywhere">Deleted {listSome(deleted, FILES_ON_HOVER)}</p>
      )}
      {marks && <MarkList marks={marks} />}
    </div>
  );
}
