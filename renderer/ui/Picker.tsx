import { Search } from 'lucide-react';
import { useEffect, useEffectEvent, useId, useMemo, useRef, useState, type KeyboardEvent, type ReactNode } from 'react';
import { search } from '../lib/search';
import { optionId, rowAfterKey, VirtualList } from './VirtualList';

type Filter<T> = { textOf: (item: T) => string } | { find: (items: T[], query: string) => T[] };

interface Props<T> {
  label: string;
  placeholder: string;
  items: T[];
  startAt?: number;
  /** Stands in for the list until there is one. An Enter that finds no entry meanwhile waits for one. */
  pending?: ReactNode;
  /** For a list that the engine searches. */
  onQuery?: (query: string) => void;
  onPick: (item: T, query: string) => void;
  children: (item: T) => ReactNode;
}

/** A search field over a list: type to filter, arrows to move, Enter to pick. */
export function Picker<T>({
  label,
  placeholder,
  items,
  startAt = 0,
  pending,
  onQuery,
  onPick,
  children,
  ...filter
}: Props<T> & Filter<T>) {
  const id = useId();
  const [query, setQuery] = useState('');
  const [wanted, setActive] = useState<number>();
  const textOf = 'textOf' in filter ? filter.textOf : undefined;
  const find = 'find' in filter ? filter.find : undefined;
  const found = useMemo(
    () => find?.(items, query) ?? search(items, query, textOf ?? String),
    [items, query, find, textOf],
  );
  const active = Math.min(wanted ?? startAt, found.length - 1);
  const item = found[active];
  const awaited = !item && !!pending;

  const earlyEnter = useRef(false);
  const pickLate = useEffectEvent(() => {
    if (earlyEnter.current && item) onPick(item, query);
    earlyEnter.current = false;
  });
  useEffect(() => {
    if (!awaited) pickLate();
  }, [awaited]);

  const onKeyDown = (event: KeyboardEvent) => {
    if (event.nativeEvent.isComposing) return;
    const row = awaited ? rowAfterKey(event, wanted ?? startAt, Infinity) : rowAfterKey(event, active, found.length);
    if (row !== null) setActive(row);
    else if (event.key === 'Enter' && item) onPick(item, query);
    else if (event.key === 'Enter' && awaited && !event.repeat) earlyEnter.current = true;
    else return;
    event.preventDefault();
  };

  return (
    <>
      <div className="flex shrink-0 items-center gap-2 border-b px-3.5">
        <Search className="text-muted" />
        <input
          autoFocus
          role="combobox"
          dir="auto"
          spellCheck={false}
          aria-label={placeholder}
          aria-expanded
          aria-controls={id}
          aria-activedescendant={optionId(id, active)}
          placeholder={placeholder}
          className="h-10 min-w-0 flex-1 outline-none"
          value={query}
          onKeyDown={onKeyDown}
          onChange={(event) => {
            setQuery(event.target.value);
            onQuery?.(event.target.value);
            setActive(0);
            earlyEnter.current = false;
          }}
        />
      </div>
      <VirtualList
        id={id}
        aria-label={label}
        tabIndex={-1}
        className="max-h-99"
        items={found}
        active={active}
        onPick={(clicked) => onPick(clicked, query)}
        onPoint={setActive}
      >
        {children}
      </VirtualList>
      {pending || (found.length === 0 && <p className="pt-3 pb-6 text-center text-muted">Nothing matches.</p>)}
    </>
  );
}
