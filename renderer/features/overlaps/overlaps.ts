import { create } from 'zustand';
import { useShallow } from 'zustand/react/shallow';
import type { Overlap } from '../../../shared/overlaps';
import { api, useEngine } from '../../engine/connection';
import { useStream } from '../../engine/useStream';

/** An overlap as one of its two sessions sees it. */
export interface OverlappingSession extends Omit<Overlap, 'sessions'> {
  id: string;
  name: string;
}

const useOverlaps = create<{ all: Overlap[] }>(() => ({ all: [] }));

export function useFollowOverlaps() {
  useStream(
    'all',
    (options) => api.overlaps.watch(undefined, options),
    (all) => useOverlaps.setState({ all }),
  );
}

/** The sessions that change the same files as this one, those that conflict first. */
export function useOverlappingSessions(sessionId: string): OverlappingSession[] {
  const own = useOverlaps(useShallow(({ all }) => all.filter(({ sessions }) => sessions.includes(sessionId))));
  const ids = own.map(({ sessions }) => sessions.find((id) => id !== sessionId)!);
  const names = useEngine(
    useShallow(({ workspace }) => ids.map((id) => workspace?.sessions.find((one) => one.id === id)?.name ?? id)),
  );
  return own
    .map(({ files, merging }, index) => ({ id: ids[index]!, name: names[index]!, files, merging }))
    .sort((a, b) => b.files.length - a.files.length);
}

export const conflicting = (overlapping: OverlappingSession[]) => overlapping.filter(({ files }) => files.length > 0);

const MOST_NAMED = 2;

/** "a", "a and b", or "a, b and 3 more". */
export function firstFew(items: string[]): string {
  if (items.length <= MOST_NAMED) return items.join(' and ');
  return `${items.slice(0, MOST_NAMED).join(', ')} and ${items.length - MOST_NAMED} more`;
}

/** Each name is isolated, as one written from right to left would reorder its neighbours. */
export const namesOf = (overlapping: OverlappingSession[]) =>
  firstFew(overlapping.map(({ name }) => `“\u2068${name}\u2069”`));
