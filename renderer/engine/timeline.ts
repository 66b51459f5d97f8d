import { create } from 'zustand';
import type { Restore, TimelineEvent, Turn } from '../../shared/turns';
import { messageOf } from '../lib/errors';
import { api } from './connection';
import { useStream } from './useStream';

export interface Timeline {
  turns: Turn[];
  restores: Restore[];
  /** Until then, `turns` may hold the last few, which are enough for the turn bar. */
  loaded: boolean;
  error: string | null;
}

const FIRST_DRAWN = 20;
/** Long enough for the last turns to be painted before the rest keep both sides busy. */
const HEAD_START_MS = 60;

const NOT_LOADED: Timeline = { turns: [], restores: [], loaded: false, error: null };

// Kept after a session leaves the view, so that coming back to it draws at once.
const useTimelines = create<Record<string, Timeline>>(() => ({}));

export const useTimeline = (sessionId: string | undefined) =>
  useTimelines((timelines) => timelines[sessionId ?? ''] ?? NOT_LOADED);

/** Keeps a session's timeline current while the caller is mounted. */
export function useFollowTimeline(sessionId: string) {
  const update = (change: (timeline: Timeline) => Timeline) =>
    useTimelines.setState((timelines) => ({ [sessionId]: change(timelines[sessionId] ?? NOT_LOADED) }));
  useStream(
    sessionId,
    async (options) => {
      if (!useTimelines.getState()[sessionId]?.loaded) {
        const turns = await api.turns.list({ sessionId, last: FIRST_DRAWN }, options);
        update((timeline) => ({ ...timeline, turns }));
        if (turns[0] && turns[0].n > 1) await new Promise((resolve) => setTimeout(resolve, HEAD_START_MS));
      }
      return api.turns.watch({ sessionId }, options);
    },
    (event) => update((timeline) => withEvent(timeline, event)),
    (error) => update((timeline) => ({ ...timeline, error: messageOf(error) })),
  );
}

function withEvent(timeline: Timeline, event: TimelineEvent): Timeline {
  if (event.type === 'all') return { turns: event.turns, restores: event.restores, loaded: true, error: null };
  const at = timeline.turns.findLastIndex((turn) => turn.n === event.turn.n);
  return { ...timeline, turns: at < 0 ? [...timeline.turns, event.turn] : timeline.turns.with(at, event.turn) };
}
