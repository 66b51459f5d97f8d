import { Popover } from '@base-ui/react/popover';
import { Search } from 'lucide-react';
import type { Turn } from '../../../shared/turns';
import { count } from '../../../shared/words';
import { closeDialogOfKind, openDialog, useDialog } from '../../ui/dialog-state';
import { focusAfterPopup } from '../../ui/focus';
import { Picker } from '../../ui/Picker';
import type { Marks } from '../checks/marks';
import { turnText } from '../review/entries';
import { earlierWidth } from './fit';
import { CHIP } from './TurnChip';
import { TurnRow } from './TurnRow';

interface Props {
  turns: Turn[];
  marks: Marks;
  folded: number;
  /** The turn under review, or 0. */
  current: number;
  /** Whether its session has the keyboard. */
  active: boolean;
  onPick: (n: number) => void;
}

const close = () => closeDialogOfKind('find-turn');

/** The "+N earlier" button, and the searchable list of all turns that it opens. */
export function EarlierTurns({ turns, marks, folded, current, active, onPick }: Props) {
  const open = useDialog(({ dialog }) => active && dialog?.kind === 'find-turn');
  const total = turns.at(-1)?.n ?? 0;
  const holdsCurrent = current > 0 && current <= folded;
  return (
    <Popover.Root open={open} onOpenChange={(wanted) => (wanted ? openDialog({ kind: 'find-turn' }) : close())}>
      <Popover.Trigger
        aria-label={folded > 0 ? undefined : 'Find a turn'}
        aria-current={holdsCurrent}
        className={CHIP}
        style={{ width: earlierWidth(folded) }}
      >
        {folded > 0 ? `+${folded} earlier` : <Search className="size-3 text-muted" />}
      </Popover.Trigger>
      <Popover.Portal>
        <Popover.Positioner side="top" align="start" sideOffset={14} collisionPadding={8} className="z-30">
          <Popover.Popup
            aria-label="All turns"
            finalFocus={focusAfterPopup}
            className="popup flex max-h-(--available-height) w-115 flex-col data-closed:animate-none"
          >
            <Picker
              label="Turns"
              placeholder={`Filter ${count(total, 'turn')} by prompt, reply or file`}
              items={turns}
              startAt={Math.max(
                0,
                turns.findIndex(({ n }) => n === (current || folded || total)),
              )}
              textOf={turnText}
              onPick={({ n }) => {
                close();
                onPick(n);
              }}
            >
              {(turn) => <TurnRow turn={turn} marks={marks.get(turn.n)} />}
            </Picker>
          </Popover.Popup>
        </Popover.Positioner>
      </Popover.Portal>
    </Popover.Root>
  );
}
