import { useEffect } from 'react';
import { create } from 'zustand';
import type { ChecksState } from '../../../shared/checks';
import { api } from '../../engine/connection';
import { useStream } from '../../engine/useStream';
import type { Loadable } from '../../lib/loadable';

const LOADING = { status: 'pending' } as const;

const useStates = create<Record<string, Loadable<ChecksState>>>(() => ({}));

export const useLoadableChecks = (sessionId: string | undefined): Loadable<ChecksState> =>
  useStates((states) => states[sessionId ?? ''] ?? LOADING);

/** A session's checks, or null until the engine has sent them. */
export function useChecks(sessionId: string | undefined): ChecksState | null {
  const checks = useLoadableChecks(sessionId);
  return checks.status === 'success' ? checks.data : null;
}

/** Keeps a session's checks current while the caller is mounted, and no longer: an old pass may have gone stale. */
export function useFollowChecks(sessionId: string) {
  useEffect(() => () => useStates.setState({ [sessionId]: LOADING }), [sessionId]);
  useStream(
    sessionId,
    (options) => api.checks.watch({ sessionId }, options),
    (data) => useStates.setState({ [sessionId]: { status: 'success', data } }),
    (error) => useStates.setState({ [sessionId]: { status: 'error', error } }),
  );
}
