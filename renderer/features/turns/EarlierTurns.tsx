import { Popover } from '@base-ui/react/popover';
import { Search } from 'lucide-react';
import type { Turn } from '../../../shared/turns';
import { closeDialog, defineDialog, useIsOpen } from '../../ui/dialog-state';
import { focusAfterPopup } from '../../ui/focus';
import type { Marks } from '../checks';
import { earlierWidth } from './fit';
import { LazyTurnPicker } from './LazyTurnPicker';
import { CHIP } from './TurnChip';

interface Props {
  sessionId: string;
  turns: Turn[];
  marks: Marks;
  folded: number;
  /** The turn under review, or 0. */
  current: number;
  /** Whether its session has the keyboard. */
  active: boolean;
  onPick: (n: number) => void;
}

/** The turn bar draws this list itself, anchored to its button. */
export const findTurnDialog = defineDialog(() => null, { allowsShortcuts: true });

/** The "+N earlier" button, and the searchable list of all turns that it opens. */
export function EarlierTurns({ sessionId, turns, marks, folded, current, active, onPick }: Props) {
  const open = useIsOpen(findTurnDialog) && active;
  const close = () => open && closeDialog();
  const total = turns.at(-1)?.n ?? 0;
  const holdsCurrent = current > 0 && current <= folded;
  return (
    <Popover.Root open={open} onOpenChange={(wanted) => (wanted ? findTurnDialog.open({}) : close())}>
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
            <LazyTurnPicker
              sessionId={sessionId}
              turns={turns}
              marks={marks}
              startAt={current || folded || total}
              onPick={(n) => {
                close();
                onPick(n);
              }}
            />
          </Popover.Popup>
        </Popover.Positioner>
      </Popover.Portal>
    </Popover.Root>
  );
}
