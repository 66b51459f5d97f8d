import { useCallback } from 'react';
import { useShallow } from 'zustand/react/shallow';
import type { ShownChart } from '../../../shared/memory';
import { useEngine } from '../../engine/connection';

/** Names a chart's agent and session. It stays the same function while sessions change in anything but their names. */
export function useAuthors(): (chart: ShownChart) => string {
  const names = useEngine(
    useShallow(({ workspace }) => Object.fromEntries(workspace?.sessions.map(({ id, name }) => [id, name]) ?? [])),
  );
  return useCallback(
    ({ by, sessionId }) => (sessionId && names[sessionId] ? `${by} · ${names[sessionId]}` : by),
    [names],
  );
}
