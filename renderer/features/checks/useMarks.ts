import { useMemo } from 'react';
import { useTimeline } from '../../engine/timeline';
import { marksOf, type Marks } from './marks';
import { useChecks } from './store';

export function useMarks(sessionId: string): Marks {
  const state = useChecks(sessionId);
  const last = useTimeline(sessionId).turns.at(-1);
  const endedTurn = last && last.outcome !== 'running' ? last.n : null;
  return useMemo(() => marksOf(state, endedTurn), [state, endedTurn]);
}
