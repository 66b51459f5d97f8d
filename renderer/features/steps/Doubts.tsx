import { keepPreviousData, useQuery } from '@tanstack/react-query';
import { TriangleAlert } from 'lucide-react';
import { doubtText, type CheckDoubt } from '../../../shared/steps';
import { api } from '../../engine/connection';
import { useTimeline } from '../../engine/timeline';

/** By turn. */
export function useDoubts(sessionId: string): Record<number, CheckDoubt[]> {
  const ended = useTimeline(sessionId).turns.findLast(({ outcome }) => outcome !== 'running')?.n;
  const queryFn = () => api.steps.doubts({ sessionId });
  return (
    useQuery({ queryKey: ['steps', 'doubts', sessionId, ended], queryFn, placeholderData: keepPreviousData }).data ?? {}
  );
}

export function DoubtIcon({ doubts = [] }: { doubts?: CheckDoubt[] }) {
  if (doubts.length === 0) return null;
  const text = doubts.map(doubtText).join(' ');
  return (
    <span title={text} className="flex">
      <TriangleAlert role="img" aria-label={text} className="size-3 text-attention" />
    </span>
  );
}
