import { Archive } from 'lucide-react';
import { count } from '../../../shared/words';
import { isOpen, type Session } from '../../../shared/workspace';
import { agentName, useWorkspace } from '../../engine/workspace';
import { showReview } from '../../state/navigation';
import { useViewFocus } from '../../state/useViewFocus';
import { Button } from '../../ui/Button';
import { DiffStat } from '../../ui/DiffStat';
import { EmptyState } from '../../ui/EmptyState';
import { VIEW_FOCUS } from '../../ui/focus';
import { ClosedSessionActions, Retention } from './Retention';

export function ClosedSessions() {
  const closed = useWorkspace()
    .sessions.filter((session) => !isOpen(session))
    .toSorted((a, b) => (b.closedAt ?? 0) - (a.closedAt ?? 0));
  useViewFocus();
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
          <ul aria-label="Closed sessions" className="mx-auto max-w-220 divide-y rounded-[10px] border">
            {closed.map((session) => (
              <Row key={session.id} session={session} />
            ))}
          </ul>
        </div>
      )}
    </>
  );
}

function Row({ session }: { session: Session }) {
  const workspace = useWorkspace();
  const project = workspace.projects.find(({ id }) => id === session.projectId);
  return (
    <li className="flex items-center gap-2 px-3.5 py-2.5">
      <div className="min-w-0 flex-1">
        <div className="flex items-center gap-2.5">
          <bdi className="truncate font-medium">{session.name}</bdi>
          {session.added + session.removed > 0 && <DiffStat added={session.added} removed={session.removed} />}
        </div>
        <p className="text-sm text-muted">
          {project?.label} · {agentName(session, workspace)} · {count(session.turnCount, 'turn')} ·{' '}
          <Retention session={session} />
        </p>
      </div>
      <Button onClick={() => showReview(session.id)}>Review</Button>
      <ClosedSessionActions session={session} />
    </li>
  );
}
