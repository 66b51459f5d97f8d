import { isLive, isOpen, type Session } from '../../shared/workspace';
import { useFollowTimeline } from '../engine/timeline';
import { hasAgent, useWorkspace } from '../engine/workspace';
import { QueuedPrompts } from '../features/queue';
import { Terminals } from '../features/terminal';
import { ManualTurnControls, TurnBar } from '../features/turns';
import { showClosedSessions, showTerminal, useView } from '../state/navigation';
import { useEscape } from '../state/useEscape';
import { useViewFocus } from '../state/useViewFocus';
import { ErrorBoundary } from '../ui/ErrorBoundary';
import { FEATURES } from './features';
import { PaneHeader } from './PaneHeader';
import { SessionHeader } from './SessionHeader';
import { SnapshotProgress } from './SnapshotProgress';

interface Props {
  session: Session;
  /** Whether it has the keyboard. Only then can it show a view other than the terminal. */
  active: boolean;
  /** The pane's number, while the session shares the window. */
  pane: number | null;
}

export function SessionView({ session, active, pane }: Props) {
  const wanted = useView(session);
  const view = active ? wanted : 'terminal';
  const reviewing = view === 'review';
  const covered = view !== 'terminal';
  const manual = !hasAgent(session, useWorkspace());
  const Tab = FEATURES.find(({ tab }) => tab?.view === view)?.tab?.Content;
  useFollowTimeline(session.id);
  for (const feature of FEATURES) feature.useInSession?.(session.id);
  useEscape(covered ? () => (isOpen(session) ? showTerminal(session.id) : showClosedSessions()) : null);
  useViewFocus();

  return (
    <>
      {pane ? (
        <PaneHeader session={session} pane={pane} active={active} />
      ) : (
        <SessionHeader session={session} view={view} />
      )}
      {FEATURES.map(({ SessionNotices: Slot }, index) => Slot && <Slot key={index} session={session} />)}
      <div className="relative min-h-0 flex-1">
        {/* The terminal stays behind the other views, keeping its size and scroll position. */}
        {isOpen(session) && (
          <div inert={covered} className={`flex h-full flex-col ${covered ? 'invisible' : ''}`}>
            {FEATURES.map(({ AboveTerminal: Slot }, index) => Slot && <Slot key={index} session={session} />)}
            <div className="flex min-h-0 flex-1">
              <div className="flex min-w-0 flex-1 flex-col">
                <Terminals session={session} active={active} visible={wanted === 'terminal'} />
              </div>
              {FEATURES.map(({ BesideTerminal: Slot }, index) => Slot && <Slot key={index} session={session} />)}
            </div>
            {FEATURES.map(({ BelowTerminal: Slot }, index) => Slot && <Slot key={index} session={session} />)}
            {manual && isLive(session) && <ManualTurnControls session={session} />}
          </div>
        )}
        {Tab && (
          <div key={view} className="absolute inset-0">
            <ErrorBoundary>
              <Tab session={session} />
            </ErrorBoundary>
          </div>
        )}
        {session.progress && <SnapshotProgress {...session.progress} first={session.state === 'starting'} />}
      </div>
      {!isOpen(session) && <QueuedPrompts session={session} />}
      {FEATURES.map(({ AboveTurnBar: Slot }, index) => Slot && <Slot key={index} session={session} active={active} />)}
      <TurnBar session={session} reviewing={reviewing} active={active} />
    </>
  );
}
