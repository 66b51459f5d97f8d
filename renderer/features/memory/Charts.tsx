import { CircleCheck, CircleSlash, Search, SearchX, Trash2 } from 'lucide-react';
import { useDeferredValue, useId, useMemo, useRef, useState, type KeyboardEvent } from 'react';
import type { ChartStatus, ShownChart } from '../../../shared/memory';
import { count } from '../../../shared/words';
import type { Project } from '../../../shared/workspace';
import { DESK_KEYS } from '../../lib/keys';
import { search } from '../../lib/search';
import { useViewFocus } from '../../state/useViewFocus';
import { useViewCommands } from '../../state/view-commands';
import { EmptyState } from '../../ui/EmptyState';
import { OWN_KEYS, VIEW_FOCUS } from '../../ui/focus';
import { optionId, rowAfterKey, VirtualList } from '../../ui/VirtualList';
import { ChartDetail } from './ChartDetail';
import { removeChartDialog } from './dialogs';
import { useAuthors } from './useAuthors';
import { useMatches } from './useMatches';
import type { ProjectMemory } from './useMemory';

/** The filter and the list, beside the chosen chart. */
export function Charts({
  project,
  memory: { charts, statuses, checkouts },
}: {
  project: Project;
  memory: ProjectMemory;
}) {
  const id = useId();
  const filter = useRef<HTMLInputElement>(null);
  const authorOf = useAuthors();
  const [query, setQuery] = useState('');
  const words = useDeferredValue(query);
  const matched = useMatches(project.root, words, charts);
  const shown = useMemo(() => {
    const literal = search(charts, words, (one) => [one.question, one.details, ...one.files, authorOf(one)].join('\n'));
    if (literal === charts) return charts;
    const having = new Set(literal);
    return charts.filter((one) => having.has(one) || matched.includes(one.key));
  }, [charts, words, authorOf, matched]);
  // The choice follows its chart as others come, and keeps its place if that one goes.
  const [chosen, setChosen] = useState({ key: '', index: 0 });
  const found = shown.findIndex(({ key }) => key === chosen.key);
  const active = found >= 0 ? found : Math.min(chosen.index, shown.length - 1);
  const chart = shown[active];
  if (chart && (chart.key !== chosen.key || active !== chosen.index)) setChosen({ key: chart.key, index: active });

  const choose = (index: number) => setChosen({ key: shown[index]?.key ?? '', index });
  const remove = () => chart && removeChartDialog.open({ project, chart });
  const move = (event: KeyboardEvent) => {
    const next = rowAfterKey(event, active, shown.length);
    if (next === null || event.nativeEvent.isComposing) return;
    event.preventDefault();
    choose(next);
  };
  useViewFocus();
  useViewCommands([
    { title: 'Filter charts', icon: Search, key: DESK_KEYS.search, run: () => filter.current?.select() },
    ...(chart ? [{ title: 'Remove this chart…', icon: Trash2, run: remove }] : []),
  ]);

  return (
    <div className="flex min-h-0 flex-1">
      <div className="flex w-[44%] max-w-130 shrink-0 flex-col border-r">
        <div className="flex items-center gap-2 px-2 pt-2">
          <input
            ref={filter}
            type="search"
            dir="auto"
            aria-label="Filter charts"
            aria-controls={id}
            aria-activedescendant={optionId(id, active)}
            placeholder="Filter by question, details, path or author"
            spellCheck={false}
            className="field truncate [&::-webkit-search-cancel-button]:hidden"
            value={query}
            onChange={(event) => setQuery(event.target.value)}
            onKeyDown={move}
            {...VIEW_FOCUS}
            {...(query && OWN_KEYS)}
          />
          {shown !== charts && (
            <span role="status" className="shrink-0 text-sm text-muted tabular-nums">
              {shown.length.toLocaleString('en')} found
            </span>
          )}
        </div>
        <VirtualList
          id={id}
          aria-label="Charts"
          aria-activedescendant={optionId(id, active)}
          tabIndex={0}
          className="min-h-0 flex-1"
          items={shown}
          active={active}
          rowHeight={50}
          onPick={(one) => choose(shown.indexOf(one))}
          onKeyDown={(event) => (['Delete', 'Backspace'].includes(event.key) ? remove() : move(event))}
        >
          {(one) => <Row chart={one} status={statuses.get(one.key)!} />}
        </VirtualList>
      </div>
      {chart ? (
        <ChartDetail
          key={chart.key}
          chart={chart}
          status={statuses.get(chart.key)!}
          checkouts={checkouts}
          author={authorOf(chart)}
          onRemove={remove}
        />
      ) : (
        <EmptyState icon={SearchX} title="No chart matches">
          None answers that as a question, or has every word in its question, details, paths or author.
        </EmptyState>
      )}
    </div>
  );
}

function Row({ chart, status: { differing, replaced, recalls } }: { chart: ShownChart; status: ChartStatus }) {
  const fresh = differing.filter((files, at) => files.length === 0 && !replaced.includes(at)).length;
  const share = fresh === differing.length ? 'fresh' : `fresh in ${fresh} of ${differing.length}`;
  return (
    <div className="min-w-0 flex-1">
      <div dir="auto" className="truncate font-medium">
        {chart.question}
      </div>
      <div className="flex items-center gap-1.5 text-sm whitespace-nowrap text-muted">
        {fresh > 0 ? <CircleCheck className="size-3 text-added" /> : <CircleSlash className="size-3 text-attention" />}
        <span>{fresh > 0 ? share : 'stale'} ·</span>
        <span className="flex-1 truncate">{chart.by}</span>
        <span className="tabular-nums">{count(recalls, 'recall')}</span>
      </div>
    </div>
  );
}
