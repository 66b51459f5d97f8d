import { useQuery } from '@tanstack/react-query';
import { Archive, FolderX, Trash2 } from 'lucide-react';
import { useState } from 'react';
import { count } from '../../../shared/words';
import { isOpen, type Session } from '../../../shared/workspace';
import { api } from '../../engine/connection';
import { agentName, useWorkspace } from '../../engine/workspace';
import { byteSize, moment } from '../../lib/format';
import { search } from '../../lib/search';
import { showReview } from '../../state/navigation';
import { useViewFocus } from '../../state/useViewFocus';
import { Button } from '../../ui/Button';
import { DiffStat } from '../../ui/DiffStat';
import { EmptyState } from '../../ui/EmptyState';
import { VIEW_FOCUS } from '../../ui/focus';
import { DeliveryMark, deliveryText } from '../forge';
import { cleanUpDialog } from './dialogs';
import { ClosedSessionActions, Retention } from './Retention';

export function ClosedSessions() {
  const workspace = useWorkspace();
  const closed = workspace.sessions
    .filter((session) => !isOpen(session))
    .toSorted((a, b) => (b.closedAt ?? 0) - (a.closedAt ?? 0));
  const [query, setQuery] = useState('');
  const [ticked, setTicked] = useState<ReadonlySet<string>>(new Set());
  const { data: sizes } = useQuery({
    queryKey: ['sessions', 'sizes', closed.length, closed.filter(({ folderGone }) => folderGone).length],
    queryFn: ({ signal }) => api.sessions.sizes(undefined, { signal }),
    placeholderData: (earlier) => earlier,
  });
  useQuery({
    queryKey: ['landing', 'judge-closed'],
    queryFn: ({ signal }) => api.landing.judgeClosed(undefined, { signal }).then(() => null),
  });
  useViewFocus();

  const labelOf = ({ projectId }: Session) => workspace.projects.find(({ id }) => id === projectId)?.label;
  const found = search(closed, query, (session) =>
    [session.name, session.branch, labelOf(session), agentName(session, workspace), deliveryText(session)].join(' '),
  );
  // A session that the search hides is not acted on.
  const chosen = found.filter(({ id }) => ticked.has(id));
  const withWorktrees = chosen.filter(({ ownWorktree, folderGone }) => ownWorktree && !folderGone);
  const toggle = (id: string) =>
    setTicked(new Set(ticked.has(id) ? [...ticked].filter((one) => one !== id) : [...ticked, id]));
  return (
    <>
      <header className="flex h-11.5 shrink-0 items-center gap-2.5 border-b px-3.5">
        <h1 className="shrink-0 font-semibold">Closed sessions</h1>
        <p className="truncate text-sm text-muted">Pin one to keep its snapshots from expiring.</p>
      </header>
      {closed.length === 0 ? (
        <div tabIndex={-1} className="flex min-h-0 flex-1 flex-col outline-none" {...VIEW_FOCUS}>
          <EmptyState icon={Archive} title="No closed sessions">
            A session that you close is kept here, to review or resume.
          </EmptyState>
        </div>
      ) : (
        <div tabIndex={-1} className="overflow-y-auto p-5 outline-none" {...VIEW_FOCUS}>
          <div className="mx-auto mb-3 flex max-w-220 items-center gap-2 pl-3.75">
            <input
              type="checkbox"
              aria-label="Select all that are listed"
              className="checkbox mr-1"
              checked={found.length > 0 && chosen.length === found.length}
              onChange={(event) => setTicked(new Set(event.target.checked ? found.map(({ id }) => id) : []))}
            />
            <input
              type="search"
              dir="auto"
              aria-label="Search closed sessions"
              placeholder="Search by name, branch, project or state"
              className="field min-w-0 flex-1"
              value={query}
              onChange={(event) => setQuery(event.target.value)}
            />
            <Button
              icon={FolderX}
              disabled={withWorktrees.length === 0}
              onClick={() => cleanUpDialog.open({ sessions: withWorktrees, deletes: false })}
            >
              Clean up…
            </Button>
            <Button
              icon={Trash2}
              disabled={chosen.length === 0}
              onClick={() => cleanUpDialog.open({ sessions: chosen, deletes: true })}
            >
              Delete…
            </Button>
          </div>
          {found.length === 0 && <p className="py-6 text-center text-muted">Nothing matches.</p>}
          <ul aria-label="Closed sessions" className="mx-auto max-w-220 divide-y rounded-[10px] border empty:hidden">
            {found.map((session) => (
              <li key={session.id} className="flex items-center gap-2 px-3.5 py-2.5">
                <input
                  type="checkbox"
                  aria-label={`Select ${session.name}`}
                  className="checkbox mr-1"
                  checked={ticked.has(session.id)}
                  onChange={() => toggle(session.id)}
                />
                <div className="min-w-0 flex-1">
                  <div className="flex items-center gap-2.5">
                    <bdi className="truncate font-medium">{session.name}</bdi>
                    {session.added + session.removed > 0 && (
                      <DiffStat added={session.added} removed={session.removed} />
                    )}
                    <DeliveryMark session={session} />
                    {!session.landed && !session.pullRequest && (
                      <span className="shrink-0 text-sm text-muted">not landed</span>
                    )}
                  </div>
                  <p className="text-sm text-muted">
                    {labelOf(session)} · {agentName(session, workspace)} · {count(session.turnCount, 'turn')} ·{' '}
                    <Retention session={session} />
                  </p>
                  <p className="text-sm text-muted">
                    {moment(session.createdAt)} to {moment(session.closedAt!)}
                    {session.ownWorktree && (session.folderGone ? ' · worktree removed' : ' · worktree kept')}
                    {sizes?.[session.id] !== undefined && ` · ${byteSize(sizes[session.id]!)}`}
                  </p>
                </div>
                <Button onClick={() => showReview(session.id)}>Review</Button>
                <ClosedSessionActions session={session} />
              </li>
            ))}
          </ul>
        </div>
      )}
    </>
  );
}
