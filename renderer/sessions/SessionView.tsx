import { lazy, Suspense, useEffect } from 'react';
import type { Session } from '../../shared/workspace';
import { useFollowTimeline } from '../engine/timeline';
import { agentOf, isLive, isOpen, useWorkspace } from '../engine/workspace';
import { AgentNote } from '../restore/AgentNote';
import { useViewFocus } from '../shell/focus';
import { useReviewing } from '../shell/navigation';
import { TerminalView } from '../terminal/TerminalView';
import { TurnBar } from '../turn-bar/TurnBar';
import { ErrorBoundary } from '../ui/ErrorBoundary';
import { Loading } from '../ui/Loading';
import { ManualTurnControls } from './ManualTurnControls';
import { QueuedPrompts } from './QueuedPrompts';
import { SessionHeader } from './SessionHeader';
import { SessionNotices } from './SessionNotices';
import { SnapshotProgress } from './SnapshotProgress';
import { useEscapeToTerminal } from './useEscapeToTerminal';

const ReviewDesk = lazy(() => import('../review-desk/ReviewDesk'));

export function SessionView({ session }: { session: Session }) {
  const reviewing = useReviewing(session);
  const manual = agentOf(session, useWorkspace())?.detection === 'manual';
  useFollowTimeline(session.id);
  useEscapeToTerminal(session, reviewing);
  useViewFocus();
  useEffect(() => {
    document.title = `${session.name} – Turnwise`;
    return () => void (document.title = 'Turnwise');
  }, [session.name]);

  return (
    <>
      <SessionHeader session={session} reviewing={reviewing} />
      <SessionNotices session={session} />
      <div className="relative min-h-0 flex-1">
        {/* The terminal stays behind the desk, keeping its size and scroll position. */}
        {isOpen(session) && (
          <div inert={reviewing} className={`flex h-full flex-col ${reviewing ? 'invisible' : ''}`}>
            <TerminalView session={session} />
            <AgentNote session={session} />
            <QueuedPrompts session={session} />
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
        {session.progress && <SnapshotProgress {...session.progress} first={session.state === 'starting'} />}
      </div>
      <TurnBar session={session} reviewing={reviewing} />
    </>
  );
}
