import { GitMergeConflict } from 'lucide-react';
import { conflicting, namesOf, useOverlappingSessions } from './overlaps';

/** Marks a conflict on a session's row in the sidebar. */
export function ConflictMark({ sessionId }: { sessionId: string }) {
  const overlapping = conflicting(useOverlappingSessions(sessionId));
  if (overlapping.length === 0) return null;
  const text = `conflicts with ${namesOf(overlapping)}`;
  return (
    <span title={text} className="shrink-0 text-attention">
      <GitMergeConflict role="img" aria-label="conflicts with another session" className="size-3" />
    </span>
  );
}

/** Names the other sessions that change a file, in its header in the review desk. */
export function AlsoChanged({ sessionId, paths }: { sessionId: string; paths: (string | null)[] }) {
  const overlapping = useOverlappingSessions(sessionId);
  const having = (list: 'files' | 'merging') =>
    overlapping.filter((other) => paths.some((path) => path !== null && other[list].includes(path)));
  const [conflicts, others] = [having('files'), having('merging')];
  if (conflicts.length + others.length === 0) return null;
  const text = conflicts.length > 0 ? `conflicts with ${namesOf(conflicts)}` : `also changed by ${namesOf(others)}`;
  return (
    <span
      title={text}
      className={`flex-1 truncate text-left ${conflicts.length > 0 ? 'text-attention' : 'text-muted'}`}
    >
      {text}
    </span>
  );
}
