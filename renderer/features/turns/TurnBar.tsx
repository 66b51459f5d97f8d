import { useRef } from 'react';
import { isOpen, type Session } from '../../../shared/workspace';
import { useTimeline } from '../../engine/timeline';
import { KEYS } from '../../lib/keys';
import { useWidth } from '../../lib/useWidth';
import { showReview, showTerminal, useNavigation } from '../../state/navigation';
import { extendedTo, turnsOf } from '../../state/selection';
import { Button } from '../../ui/Button';
import { Shortcut } from '../../ui/Shortcut';
import { useMarks } from '../checks';
import { EarlierTurns } from './EarlierTurns';
import { foldedCount, GAP } from './fit';
import { TurnChip } from './TurnChip';

export function TurnBar({ session, reviewing, active }: { session: Session; reviewing: boolean; active: boolean }) {
  const timeline = useTimeline(session.id);
  const { turns } = timeline;
  const selection = useNavigation((navigation) => navigation.selection);
  const [first, last] = (reviewing && turnsOf(selection)) || [0, 0];
  const chips = useRef<HTMLDivElement>(null);
  const marks = useMarks(session.id);
  const folded = foldedCount(turns, marks, useWidth(chips));
  const review = (n: number, extend = false) => showReview(session.id, extendedTo(extend ? selection : null, n));

  return (
    <section aria-label="Agent replies" className="@container flex h-11 shrink-0 items-center gap-2.5 border-t px-3.5">
      <h2 className="shrink-0 text-sm text-muted @max-md:sr-only">Agent replies</h2>
      <div ref={chips} className="flex min-w-0 flex-1 items-center" style={{ gap: GAP }}>
        {turns.length > 0 ? (
          <EarlierTurns
            sessionId={session.id}
            turns={turns}
            marks={marks}
            folded={folded}
            current={first}
            active={active}
            onPick={review}
          />
        ) : (
          <p className="truncate text-sm text-muted italic">{timeline.error ?? (timeline.loaded && 'none yet')}</p>
        )}
        {turns
          .filter(({ n }) => n > folded)
          .map((turn) => (
            <TurnChip
              key={turn.n}
              turn={turn}
              marks={marks.get(turn.n)}
              current={turn.n >= first && turn.n <= last}
              onClick={(event) => review(turn.n, event.shiftKey)}
            />
          ))}
      </div>
      {isOpen(session) && (
        <Button className="text-sm" onClick={() => (reviewing ? showTerminal(session.id) : showReview(session.id))}>
          {reviewing ? 'Terminal' : 'Review'}
          <Shortcut of={KEYS.review} className="max-lg:hidden @max-xl:hidden" />
        </Button>
      )}
    </section>
  );
}
