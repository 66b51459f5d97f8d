import { ArrowDown, ArrowUp, History, Layers, ListFilter, PenLine, Redo2, Search, X } from 'lucide-react';
import { useId, useMemo, useState, type KeyboardEvent } from 'react';
import type { Restore } from '../../../shared/turns';
import { count } from '../../../shared/words';
import type { Session } from '../../../shared/workspace';
import { DESK_KEYS } from '../../lib/keys';
import { search } from '../../lib/search';
import { showReview } from '../../state/navigation';
import { extendedTo, type Selection } from '../../state/selection';
import { useViewFocus } from '../../state/useViewFocus';
import { useViewCommands } from '../../state/view-commands';
import { Button, IconButton } from '../../ui/Button';
import { available } from '../../ui/command';
import { FilePath } from '../../ui/files';
import { focusView, OWN_KEYS, VIEW_FOCUS } from '../../ui/focus';
import { optionId, rowAfterKey, VirtualList } from '../../ui/VirtualList';
import { useMarks, type Marks } from '../checks';
import { canRestore, previewRestore } from '../restore';
import { DoubtIcon, useDoubts } from '../steps';
import { TurnRow } from '../turns';
import { entryText, filesOf, isEntryOf, isInRange, selectionOf, type Entry } from './entries';
import { EventRow } from './EventDetail';
import { scroller } from './files/moves';
import { filterByFile, useReading } from './store/reading';

export function TimelineList(props: { session: Session; entries: Entry[]; selection: Selection }) {
  const { session, entries, selection } = props;
  const id = useId();
  const [field, setField] = useState<HTMLInputElement | null>(null);
  const [query, setQuery] = useState('');
  const onlyFile = useReading((reading) => reading.onlyFile);
  const shown = useMemo(() => {
    const touches = (entry: Entry) => !onlyFile || onlyFile.some((path) => filesOf(entry).includes(path));
    return search(entries.filter(touches), query, entryText);
  }, [entries, onlyFile, query]);
  const active = shown.findIndex((entry) => isEntryOf(selection, entry));
  const marks = useMarks(session.id);
  const doubts = useDoubts(session.id);
  useViewFocus();

  const showAll = () => showReview(session.id, { kind: 'all' });
  const select = (entry: Entry | undefined, extend = false) => {
    if (!entry) return;
    showReview(session.id, extend && entry.kind === 'turn' ? extendedTo(selection, entry.turn.n) : selectionOf(entry));
  };
  const up = () =>
    active === 0 && !session.expired
      ? showAll()
      : selection.kind !== 'all' && select(shown.at(active < 0 ? -1 : Math.max(0, active - 1)));
  const extendDown = () =>
    select(
      shown.slice(active + 1).find(({ kind }) => kind === 'turn'),
      true,
    );
  const extendUp = () =>
    select(
      shown.slice(0, Math.max(0, active)).findLast(({ kind }) => kind === 'turn'),
      true,
    );

  useViewCommands(
    available([
      !session.expired && { title: 'All changes', icon: Layers, key: DESK_KEYS.allChanges, run: showAll },
      { title: 'Next turn', icon: ArrowDown, key: DESK_KEYS.nextTurn, run: () => select(shown[active + 1]) },
      { title: 'Previous turn', icon: ArrowUp, key: DESK_KEYS.previousTurn, run: up },
      { title: 'Extend the range down', icon: ArrowDown, key: DESK_KEYS.extendDown, run: extendDown },
      { title: 'Extend the range up', icon: ArrowUp, key: DESK_KEYS.extendUp, run: extendUp },
      { title: 'Search the timeline', icon: Search, key: DESK_KEYS.search, run: () => field?.select() },
    ]),
  );

  const onKeyDown = (event: KeyboardEvent) => {
    if (event.ctrlKey || event.metaKey || event.altKey) return;
    const { key, shiftKey } = event;
    const row = rowAfterKey(event, active, shown.length) ?? { Home: 0, End: shown.length - 1 }[key];
    if (key === ' ') scroller()?.scrollBy({ top: scroller()!.clientHeight * (shiftKey ? -0.85 : 0.85) });
    else if (key === 'ArrowUp') (shiftKey ? extendUp : up)();
    else if (key === 'ArrowDown' && shiftKey) extendDown();
    else if (row === undefined) return;
    else if (row !== active) select(shown[row], shiftKey);
    event.preventDefault();
  };
  const onSearchKey = ({ key, nativeEvent }: KeyboardEvent) => {
    if (nativeEvent.isComposing) return;
    if (key === 'Enter' || key === 'ArrowDown') select(shown[0]);
    if (key !== 'Escape') return;
    setQuery('');
    focusView();
  };

  return (
    <>
      <div className="flex shrink-0 flex-col gap-1 px-1.5 pt-2">
        <label
          className="flex h-7 items-center gap-2 rounded-md border px-2 text-sm text-muted focus-within:border-accent"
          {...OWN_KEYS}
        >
          <Search className="size-3" />
          <input
            ref={setField}
            dir="auto"
            spellCheck={false}
            aria-label="Search turns"
            placeholder="Prompt, reply or path"
            className="min-w-0 flex-1 text-text outline-none"
            value={query}
            onChange={(event) => setQuery(event.target.value)}
            onKeyDown={onSearchKey}
          />
          {query && <IconButton icon={X} label="Clear the search" className="-mr-1.5" onClick={() => setQuery('')} />}
        </label>
        {onlyFile && (
          <p className="flex h-7 items-center gap-2 rounded-md bg-accent/12 pr-0.5 pl-2">
            <ListFilter className="size-3 text-accent" />
            <FilePath path={onlyFile[0]!} />
            <IconButton icon={X} label="Show all files" className="ml-auto" onClick={() => filterByFile(null)} />
          </p>
        )}
        {!session.expired && (
          <button
            type="button"
            aria-label="All changes"
            aria-pressed={selection.kind === 'all'}
            className="flex h-8 items-center gap-2 rounded-md px-2 font-semibold hover:bg-raised aria-pressed:bg-active"
            onClick={showAll}
          >
            <Layers className="mx-px text-muted" />
            All changes
            <span className="ml-auto text-sm font-normal text-muted">{count(session.turnCount, 'turn')}</span>
          </button>
        )}
      </div>
      {shown.length === 0 && (
        <p className="pt-6 text-center text-muted">{session.turnCount > 0 ? 'Nothing matches.' : 'No turns yet.'}</p>
      )}
      <VirtualList
        id={id}
        aria-label="Turns and restores"
        aria-multiselectable
        aria-activedescendant={optionId(id, active)}
        tabIndex={0}
        className="min-h-0 flex-1"
        rowHeight={30}
        padding={2}
        items={shown}
        active={active}
        rowProps={(entry, index) => ({ 'aria-selected': index === active || isInRange(selection, entry) })}
        onPick={(entry, event) => select(entry, event.shiftKey)}
        onKeyDown={onKeyDown}
        {...VIEW_FOCUS}
      >
        {(entry) => (
          <>
            <EntryRow entry={entry} marks={marks} />
            {entry.kind === 'turn' && <DoubtIcon doubts={doubts[entry.turn.n]} />}
          </>
        )}
      </VirtualList>
    </>
  );
}

function EntryRow({ entry, marks }: { entry: Entry; marks: Marks }) {
  if (entry.kind === 'turn') return <TurnRow turn={entry.turn} marks={marks.get(entry.turn.n)} />;
  if (entry.kind === 'event') return <EventRow event={entry.event} />;
  const restore = entry.kind === 'restore' ? entry.restore : null;
  const Icon = restore ? History : PenLine;
  return (
    <>
      <Icon className="ml-1 size-3 text-muted" />
      <span title={restore?.title} className="flex-1 truncate text-sm text-muted">
        {restore?.title ?? 'Outside a turn'}
      </span>
      <span className="shrink-0 text-xs text-muted">
        {restore?.reversed ? 'reversed' : count(filesOf(entry).length, 'file')}
      </span>
    </>
  );
}

export function OopsFooter({ session, last }: { session: Session; last: Restore | undefined }) {
  if (!last || !canRestore(session)) return null;
  return (
    <footer className="flex items-center gap-2 border-t py-1.5 pr-2 pl-3.5">
      <p title={last.title} className="flex-1 truncate text-sm text-muted">
        {last.title}
      </p>
      <Button icon={Redo2} onClick={() => previewRestore(session, { kind: 'oops', restore: last.n })}>
        Oops…
      </Button>
    </footer>
  );
}
