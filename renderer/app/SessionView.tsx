import { lazy, Suspense } from 'react';
import { isLive, isOpen, type Session } from '../../shared/workspace';
import { useFollowTimeline } from '../engine/timeline';
import { agentOf, useWorkspace } from '../engine/workspace';
import { BisectBanner } from '../features/bisect/BisectBanner';
import { CheckNotices } from '../features/checks/CheckNotices';
import { useFollowChecks } from '../features/checks/store';
import { GoalStrip } from '../features/goals/GoalStrip';
import { QueuedPrompts } from '../features/queue/QueuedPrompts';
import { AgentNote } from '../features/restore/AgentNote';
import { SessionNotices } from '../features/sessions/SessionNotices';
import { SetupPanel } from '../features/setup/SetupPanel';
import { Terminals } from '../features/terminal/Terminals';
import { ManualTurnControls } from '../features/turns/ManualTurnControls';
import { TurnBar } from '../features/turns/TurnBar';
import { VerifyTab } from '../features/verify/VerifyTab';
import { showClosedSessions, showTerminal, useView } from '../state/navigation';
import { useEscape } from '../state/useEscape';
import { ErrorBoundary } from '../ui/ErrorBoundary';
import { useViewFocus } from '../ui/focus';
import { Loading } from '../ui/Loading';
import { PaneHeader } from './PaneHeader';
import { SessionHeader } from './SessionHeader';
import { SnapshotProgress } from './SnapshotProgress';

const FilesTab = lazy(() => import('../features/files/FilesTab'));
const ReviewDesk = lazy(() => import('../features/review/ReviewDesk'));

interface Props {
  session: Session;
  /** Whether it has the keyboard. Only then can it show a view other than the terminal. */
  active: boolean;
  /** Its number, while it shares the window. */
  pane: number | null;
}

export function SessionView({ session, active, pane }: Props) {
  const wanted = useView(session);
  const view = active ? wanted : 'terminal';
  const reviewing = view === 'review';
  const covered = view !== 'terminal';
  const manual = agentOf(session, useWorkspace())?.detection === 'manual';
  useFollowTimeline(session.id);
  useFollowChecks(session.id);
  useEscape(covered ? () => (isOpen(session) ? showTerminal(session.id) : showClosedSessions()) : null);
  useViewFocus();

  return (
    <>
      {pane ? (
        <PaneHeader session={session} pane={pane} active={active} />
      ) : (
        <SessionHeader session={session} view={view} />
      )}
      <SessionNotices session={session} />
      <div className="relative min-h-0 flex-1">
        {/* The terminal stays behind the other views, keeping its size and scroll position. */}
        {isOpen(session) && (
          <div inert={covered} className={`flex h-full flex-col ${covered ? 'invisible' : ''}`}>
            <SetupPanel session={session} />
            <CheckNotices session={session} />
            <Terminals session={session} active={active} visible={wanted === 'terminal'} />
            <AgentNote session={session} />
            <QueuedPrompts session={session} />
            <GoalStrip session={session} />
            {manual && isLive(session) && <ManualTurnControls session={session} />}
          </div>
        )}
        {reviewing && (
          <div className="absolute inset-0">
            <ErrorBoundary>
              <Suspense fallback={<Loading fill>Opening the review desk…</Loading>}>
                <ReviewDesk session={session} />
              </Suspense>
            </ErrorBoundary>
          </div>
        )}
        {view === 'files' && (
          <div className="absolute inset-0">
            <ErrorBoundary>
              <Suspense fallback={<Loading fill>Opening the files…</Loading>}>
                <FilesTab session={session} />
              </Suspense>
            </ErrorBoundary>
          </div>
        )}
        {view === 'verify' && (
          <div className="absolute inset-0">
            <ErrorBoundary>
              <VerifyTab session={session} />
            </ErrorBoundary>
          </div>
        )}
        {session.progress && <SnapshotProgress {...session.progress} first={session.state === 'starting'} />}
      </div>
      {!isOpen(session) && <QueuedPrompts session={session} />}
      <BisectBanner session={session} active={active} />
      <TurnBar session={session} reviewing={reviewing} active={active} />
    </>
  );
}
