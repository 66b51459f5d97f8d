import { SearchAddon, type ISearchResultChangeEvent } from '@xterm/addon-search';
import type { Terminal } from '@xterm/xterm';
import { CaseSensitive, ChevronDown, ChevronUp, X } from 'lucide-react';
import { useEffect, useRef, useState, type KeyboardEvent } from 'react';
import { useTheme } from '../../state/theme';
import { IconButton } from '../../ui/Button';
import { OWN_KEYS } from '../../ui/focus';
import { MATCH_COLORS } from './appearance';

const MOST_MARKED = 1000;

interface Props {
  /** A new object each time that the user asks, which brings the keyboard back here. */
  request: { terminal: Terminal };
  onClose: () => void;
}

/** Searches from the newest output upwards. */
export function SearchBar({ request, onClose }: Props) {
  const { terminal } = request;
  const field = useRef<HTMLInputElement>(null);
  const addon = useRef<SearchAddon>(null);
  const [query, setQuery] = useState({ text: '', caseSensitive: false });
  const [found, setFound] = useState<ISearchResultChangeEvent>({ resultIndex: -1, resultCount: 0 });
  const decorations = MATCH_COLORS[useTheme()];

  useEffect(() => {
    const search = (addon.current = new SearchAddon({ highlightLimit: MOST_MARKED }));
    terminal.loadAddon(search);
    search.onDidChangeResults(setFound);
    return () => search.dispose();
  }, [terminal]);

  useEffect(() => {
    field.current!.focus();
    field.current!.select();
  }, [request]);

  const ask = (next: typeof query) => {
    setQuery(next);
    // The addon keeps its marks for as long as the text is the same.
    addon.current!.clearDecorations();
    terminal.clearSelection();
    addon.current!.findPrevious(next.text, { ...next, decorations });
  };
  const step = (way: 'findNext' | 'findPrevious') => addon.current![way](query.text, { ...query, decorations });
  const close = () => {
    addon.current!.clearDecorations();
    terminal.focus();
    onClose();
  };
  const onKeyDown = (event: KeyboardEvent) => {
    if (event.nativeEvent.isComposing) return;
    if (event.key === 'Escape') close();
    else if (event.key === 'Enter' && event.target === field.current)
      step(event.shiftKey ? 'findNext' : 'findPrevious');
    else return;
    event.preventDefault();
  };

  return (
    <div
      role="search"
      className="popup absolute top-1.5 right-4 z-20 flex w-88 max-w-[calc(100%-1.5rem)] items-center gap-0.5 rounded-lg p-1"
      onKeyDown={onKeyDown}
      {...OWN_KEYS}
    >
      <input
        ref={field}
        dir="auto"
        aria-label="Find in the terminal"
        placeholder="Find"
        className="min-w-0 flex-1 px-1.5 outline-none"
        value={query.text}
        onChange={(event) => ask({ ...query, text: event.target.value })}
      />
      <output className="shrink-0 px-1 text-sm text-muted tabular-nums">{query.text && tally(found)}</output>
      <IconButton
        icon={CaseSensitive}
        label="Match case"
        aria-pressed={query.caseSensitive}
        onClick={() => ask({ ...query, caseSensitive: !query.caseSensitive })}
      />
      <IconButton icon={ChevronUp} label="Earlier match (Enter)" onClick={() => step('findPrevious')} />
      <IconButton icon={ChevronDown} label="Later match (Shift+Enter)" onClick={() => step('findNext')} />
      <IconButton icon={X} label="Close the search" onClick={close} />
    </div>
  );
}

function tally({ resultIndex, resultCount }: ISearchResultChangeEvent) {
  if (resultCount === 0) return 'No match';
  if (resultCount >= MOST_MARKED) return `${MOST_MARKED}+`;
  return resultIndex < 0 ? String(resultCount) : `${resultIndex + 1} of ${resultCount}`;
}
