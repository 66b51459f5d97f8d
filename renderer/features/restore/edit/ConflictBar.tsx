import { Check } from 'lucide-react';
import { use, type ReactNode } from 'react';
import type { Conflict } from '../../../../shared/snapshots';
import { Button } from '../../../ui/Button';
import { Revealed } from '../../../ui/Revealed';
import { SIDES, type Side } from './edits';
import { Wording } from './wording';

interface Props {
  conflicts: Conflict[];
  id: string;
  current: boolean;
  /** None if the user has written something else. */
  side: Side | undefined;
  onChoose: (side: Side) => void;
  children: ReactNode;
}

/** Names a conflict, and has a button for each of its sides. */
export function ConflictBar({ conflicts, id, current, side, onChoose, children }: Props) {
  const wording = use(Wording);
  const index = conflicts.findIndex((conflict) => conflict.id === id);
  return (
    <div className="max-w-[min(56rem,100vw-24rem)] py-1 pr-3 font-sans text-sm whitespace-normal">
      <div
        role="group"
        aria-label={`Conflict ${index + 1}`}
        aria-current={current}
        className="overflow-hidden rounded-lg border border-edge bg-panel aria-[current=true]:border-accent"
      >
        <div className="flex flex-wrap items-center gap-1.5 py-1 pr-1 pl-2.5">
          <p className="min-w-32 flex-1">
            <span className="font-medium">Conflict {index + 1}</span>{' '}
            <span className="text-muted">
              with {wording.opponent(conflicts[index])}
              {!side && ' · edited by you'}
            </span>
          </p>
          {SIDES.map((each) => (
            <Button
              key={each}
              icon={each === side ? Check : undefined}
              aria-pressed={each === side}
              className="h-6! aria-pressed:border-accent"
              onClick={() => onChoose(each)}
            >
              {wording.buttons[each]}
            </Button>
          ))}
        </div>
        {children}
      </div>
    </div>
  );
}

export function SideLines({ side, lines }: { side: Side; lines: { text: string; author?: string }[] }) {
  return (
    <div className="border-t px-2.5 py-1">
      <p className="text-muted">
        {use(Wording).captions[side]}
        {lines.length > 0 ? ':' : ', there are no lines here.'}
      </p>
      {lines.length > 0 && (
        <div tabIndex={lines.length > 8 ? 0 : undefined} className={lines.length > 8 ? 'max-h-40 overflow-y-auto' : ''}>
          {lines.map(({ text, author }, index) => (
            <div key={index} className="flex min-h-5 items-baseline gap-3">
              <code className="min-w-0 flex-1 font-mono text-sm/5 whitespace-pre-wrap wrap-anywhere">
                <Revealed>{text}</Revealed>
              </code>
              <span className="text-xs text-muted select-none">{author}</span>
            </div>
          ))}
        </div>
      )}
    </div>
  );
}
