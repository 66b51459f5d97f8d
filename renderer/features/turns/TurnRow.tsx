import type { Turn } from '../../../shared/turns';
import { DiffStat } from '../../ui/DiffStat';
import { MarkIcons, type TurnMarks } from '../checks';
import { turnLabels, turnTitle, type TurnLabel } from './labels';

export function LabelIcon({ label: { icon: Icon, text, ink } }: { label: TurnLabel }) {
  return <Icon role="img" aria-label={text} className={`size-3 ${ink} ${text === 'running' ? 'animate-spin' : ''}`} />;
}

/** A turn in one line of a list. */
export function TurnRow({ turn, marks }: { turn: Turn; marks?: TurnMarks }) {
  const [label] = turnLabels(turn);
  return (
    <>
      <span className="min-w-4 shrink-0 text-right font-mono text-sm text-muted">{turn.n}</span>
      <span className="flex min-w-0 flex-1">
        <bdi className={`truncate ${turn.undone ? 'text-muted line-through' : ''}`}>{turnTitle(turn)}</bdi>
      </span>
      {label && <LabelIcon label={label} />}
      {turn.files.length > 0 && (
        <span className={`flex ${turn.undone ? '**:text-muted' : ''}`}>
          <DiffStat added={turn.added} removed={turn.removed} />
        </span>
      )}
      <MarkIcons marks={marks} />
    </>
  );
}
