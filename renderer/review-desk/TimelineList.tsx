import { History, Redo2 } from 'lucide-react';
import { useId, useMemo, type KeyboardEvent } from 'react';
import type { Restore } from '../../shared/turns';
import type { Session } from '../../shared/workspace';
import type { Timeline } from '../engine/timeline';
import { canRestore, previewRestore } from '../restore/requests';
import { useViewFocus, VIEW_FOCUS } from '../shell/focus';
import { showReview } from '../shell/navigation';
import { count } from '../text/format';
import { entriesOf, type Entry } from '../turns/entries';
import { TurnRow } from '../turns/TurnRow';
import { Button } from '../ui/Button';
import { DiffStat } from '../ui/DiffStat';
import { optionId, rowAfterKey, VirtualList } from '../ui/VirtualList';

export function TimelineList({
  session,
  timeline,
  selected,
}: {
  session: Session;
  timeline: Timeline;
  selected: Entry;
}) {
  const id = useId();
  const entries = useMemo(() => entriesOf(timeline), [timeline]);
  const active = entries.findIndex(({ kind, n }) => kind === selected.kind && n === selected.n);
  const last = timeline.restores.at(-1);
  const select = ({ kind, n }: Entry) => showReview(session.id, { kind, n });
  useViewFocus();

  const onKeyDown = (event: KeyboardEvent) => {
    if (event.ctrlKey || event.metaKey || event.altKey) return;
    const ownKeys = { j: active + 1, k: active - 1, Home: 0, End: entries.length - 1 };
    const entry = entries[rowAfterKey(event, active, entries.length) ?? ownKeys[event.key as keyof typeof ownKeys]];
    if (!entry) return;
    event.preventDefault();
    select(entry);
  };

  return (
    <div className="flex w-54 shrink-0 flex-col border-r lg:w-64 xl:w-76">
      <header className="flex h-9 shrink-0 items-end justify-between px-3.5 pb-0.5">
        <h2 className="font-semibold">{count(timeline.turns.length, 'turn')}</h2>
        <DiffStat added={session.added} removed={session.removed} />
      </header>
      <VirtualList
        id={id}
        aria-label="Turns and restores"
        aria-activedescendant={optionId(id, active)}
        tabIndex={0}
        className="flex-1"
        items={entries}
        active={active}
        onPick={select}
        onKeyDown={onKeyDown}
        {...VIEW_FOCUS}
      >
        {(entry) => (entry.kind === 'turn' ? <TurnRow turn={entry.turn} /> : <RestoreRow restore={entry.restore} />)}
      </VirtualList>
      {last && canRestore(session) && (
        <footer className="flex items-center gap-2 border-t py-2 pr-2 pl-3.5">
          <p title={last.title} className="line-clamp-2 flex-1 text-sm text-muted">
            {last.title}
          </p>
          <Button icon={Redo2} onClick={() => previewRestore(session, { kind: 'oops', restore: last.n })}>
            Oops…
          </Button>
        </footer>
      )}
    </div>
  );
}

function RestoreRow({ restore }: { restore: Restore }) {
  return (
    <>
      <History className="ml-1 size-3 text-muted" />
      <span className="flex-1 truncate text-sm text-muted">{restore.title}</span>
      <span className="shrink-0 text-xs text-muted">
        {restore.reversed ? 'reversed' : count(restore.files.length, 'file')}
      </span>
    </>
  );
}
