import { ArrowDownFromLine, ArrowUpFromLine, UnfoldVertical } from 'lucide-react';
import type { FileChange } from '../../../../shared/snapshots';
import { count } from '../../../../shared/words';
import { IconButton } from '../../../ui/Button';
import { openLines } from '../store/reading';
import type { GapRow } from '../../diffs';

const STEP = 20;

export function Gap({ change, row: { start, end }, isLast }: { change: FileChange; row: GapRow; isLast: boolean }) {
  const long = end - start > STEP;
  return (
    <div className="flex h-6 items-center bg-panel pr-1 font-sans text-muted">
      <button
        type="button"
        className="flex h-full flex-1 items-center gap-2 pl-2.5 -outline-offset-2! hover:text-text"
        onClick={() => openLines(change, start, end)}
      >
        <UnfoldVertical className="size-3" />
        {count(end - start, 'unchanged line')}
      </button>
      {long && start > 0 && (
        <IconButton
          icon={ArrowDownFromLine}
          label={`Show the first ${STEP}`}
          onClick={() => openLines(change, start, start + STEP)}
        />
      )}
      {long && !isLast && (
        <IconButton
          icon={ArrowUpFromLine}
          label={`Show the last ${STEP}`}
          onClick={() => openLines(change, end - STEP, end)}
        />
      )}
    </div>
  );
}
