import { keepPreviousData, useQuery } from '@tanstack/react-query';
import { useEffect, useState } from 'react';
import { sourceList, turnList } from '../../../shared/words';
import type { Session } from '../../../shared/workspace';
import { api } from '../../engine/connection';
import { useTimeline } from '../../engine/timeline';

/** A forecast is a whole merge, which is wasted on a turn that is only passed through. */
const DWELL_MS = 250;
const MOST_NAMED = 3;

const named = (turns: number[]) => (turns.length > MOST_NAMED ? `${turns.length} later turns` : turnList(turns));

/** Says beforehand whether a turn undoes cleanly. */
export function Forecast({ session: { id, latest }, n }: { session: Session; n: number }) {
  const { turns } = useTimeline(id);
  const [settled, setSettled] = useState<string | null>(null);
  useEffect(() => {
    const timer = setTimeout(() => setSettled(latest), DWELL_MS);
    return () => clearTimeout(timer);
  }, [latest]);
  const { data: forecast } = useQuery({
    queryKey: ['review', 'forecast', id, n, settled],
    queryFn: async () => (settled ? api.review.forecast({ sessionId: id, turn: n }) : null),
    placeholderData: keepPreviousData,
  });

  if (!forecast) return null;
  if (forecast.status === 'conflict') {
    const others = [forecast.turns.length > 0 && named(forecast.turns), sourceList(forecast.outside)];
    return (
      <span title={forecast.files.slice(0, 20).join('\n')} className="text-attention">
        undoing conflicts with {others.filter(Boolean).join(' and ') || 'later work'}
      </span>
    );
  }
  if (forecast.status === 'only-copy') {
    return (
      <span title={forecast.reason} className="text-attention">
        undoing could delete an only copy
      </span>
    );
  }
  if (forecast.status === 'unchanged') return <span>its changes are already gone</span>;
  const kept = turns.filter((turn) => turn.n > n && !turn.undone && turn.files.length > 0).map((turn) => turn.n);
  return <span className="text-added">undoes cleanly{kept.length > 0 && `, keeping ${named(kept)}`}</span>;
}
