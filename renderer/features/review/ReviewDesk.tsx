import { keepPreviousData, useQuery } from '@tanstack/react-query';
import { CircleAlert, FileDiff } from 'lucide-react';
import { useEffect, useMemo, useState } from 'react';
import type { OutsideEdit } from '../../../shared/review';
import type { Session } from '../../../shared/workspace';
import { api } from '../../engine/connection';
import { useTimeline, type Timeline } from '../../engine/timeline';
import { agentOf, useWorkspace } from '../../engine/workspace';
import { useNavigation } from '../../state/navigation';
import { EmptyState } from '../../ui/EmptyState';
import { Loading } from '../../ui/Loading';
import { useChecks } from '../checks';
import { DetailPane } from './DetailPane';
import { entriesOf, isEntryOf, selectionOf } from './entries';
import { useFollowReview } from './store/review';
import { subjectOf } from './subject';
import { OopsFooter, TimelineList } from './TimelineList';

export function ReviewDesk({ session }: { session: Session }) {
  const timeline = useTimeline(session.id);
  const { turns, restores } = timeline;
  const edits = useOutsideEdits(session, timeline);
  const events = useChecks(session.id)?.events;
  const entries = useMemo(
    () => entriesOf(turns, restores, edits ?? [], events ?? []),
    [turns, restores, edits, events],
  );
  const manual = agentOf(session, useWorkspace())?.detection === 'manual';
  const [treeSlot, setTreeSlot] = useState<HTMLElement | null>(null);
  useFollowReview(session.id);

  const asked = useNavigation((navigation) => navigation.selection);
  const latest = entries.findLast(({ kind }) => kind === 'turn') ?? (timeline.loaded ? entries.at(-1) : undefined);
  const exists = asked?.kind === 'all' || (asked && entries.some((entry) => isEntryOf(asked, entry)));
  const selection = exists ? asked : latest && selectionOf(latest);

  // Holds on to the turn that the desk opened with, so that a new one does not replace it mid-read.
  useEffect(() => {
    if (!asked && selection) useNavigation.setState({ selection });
  }, [asked, selection]);

  if (!timeline.loaded && timeline.error) {
    return (
      <EmptyState icon={CircleAlert} title="The turns could not be read">
        {timeline.error}
      </EmptyState>
    );
  }
  if (!timeline.loaded || (!edits && (!selection || asked?.kind === 'outside')))
    return <Loading fill>Reading the turns…</Loading>;
  if (!selection) {
    return (
      <EmptyState icon={FileDiff} title="No turns to review">
        {manual ? 'What changes between Start turn and End turn' : 'Each reply of the agent'} appears here as a turn, to
        read or undo by itself.
      </EmptyState>
    );
  }
  return (
    <section aria-label="Review desk" className="flex h-full">
      <div className="flex w-54 shrink-0 flex-col border-r lg:w-64 xl:w-76">
        <TimelineList session={session} entries={entries} selection={selection} />
        <OopsFooter session={session} last={restores.at(-1)} />
        <div ref={setTreeSlot} className="h-[32%] shrink-0 border-t" />
      </div>
      <DetailPane
        key={JSON.stringify(selection)}
        session={session}
        subject={subjectOf(session, turns, entries, selection)}
        treeSlot={treeSlot}
      />
    </section>
  );
}

const NO_EDITS: OutsideEdit[] = [];

/** The edits outside turns, or null until they are known. A failure leaves them out, and the diffs say what is wrong. */
function useOutsideEdits({ id, latest, expired }: Session, { turns, restores }: Timeline): OutsideEdit[] | null {
  const { n, pre, outcome } = turns.at(-1) ?? {};
  // All that moves while a turn runs belongs to that turn.
  const version = [n, pre, restores.length, expired, outcome === 'running' || latest].join();
  const edits = useQuery({
    queryKey: ['review', 'outsideEdits', id, version],
    queryFn: () => api.review.outsideEdits({ sessionId: id }),
    placeholderData: keepPreviousData,
  });
  return edits.isError ? NO_EDITS : (edits.data ?? null);
}
