import { CircleAlert, FileDiff } from 'lucide-react';
import { useEffect } from 'react';
import type { Session } from '../../shared/workspace';
import { useTimeline } from '../engine/timeline';
import { agentOf, useWorkspace } from '../engine/workspace';
import { useNavigation } from '../shell/navigation';
import { selectedEntry } from '../turns/entries';
import { EmptyState } from '../ui/EmptyState';
import { Loading } from '../ui/Loading';
import { DiffScroller } from './diff/DiffScroller';
import { RestoreDetail } from './RestoreDetail';
import { TimelineList } from './TimelineList';
import { TurnDetail } from './TurnDetail';

export default function ReviewDesk({ session }: { session: Session }) {
  const timeline = useTimeline(session.id);
  const selection = useNavigation((navigation) => navigation.selection);
  const manual = agentOf(session, useWorkspace())?.detection === 'manual';
  const entry = selectedEntry(timeline, selection);

  // Holds on to the turn that the desk opened with, so that a new one does not replace it mid-read.
  useEffect(() => {
    if (!selection && entry) useNavigation.setState({ selection: { kind: entry.kind, n: entry.n } });
  }, [selection, entry]);

  if (!timeline.loaded && timeline.error) {
    return (
      <EmptyState icon={CircleAlert} title="The turns could not be read">
        {timeline.error}
      </EmptyState>
    );
  }
  if (!timeline.loaded) return <Loading fill>Reading the turns…</Loading>;
  if (!entry) {
    return (
      <EmptyState icon={FileDiff} title="No turns to review">
        {manual ? 'What changes between Start turn and End turn' : 'Each reply of the agent'} appears here as a turn, to
        read or undo by itself.
      </EmptyState>
    );
  }
  return (
    <section aria-label="Review desk" className="flex h-full">
      <TimelineList session={session} timeline={timeline} selected={entry} />
      <DiffScroller key={`${entry.kind} ${entry.n}`}>
        {entry.kind === 'turn' ? (
          <TurnDetail session={session} turn={entry.turn} restores={timeline.restores} />
        ) : (
          <RestoreDetail session={session} restore={entry.restore} />
        )}
      </DiffScroller>
    </section>
  );
}
