import { useEffect } from 'react';
import { create } from 'zustand';
import type { ChecksState } from '../../../shared/checks';
import type { Loadable } from '../../engine/calls';
import { api } from '../../engine/connection';
import { useStream } from '../../engine/useStream';

const LOADING = { state: 'loading' } as const;

const useAnswers = create<Record<string, Loadable<ChecksState>>>(() => ({}));

export const useLoadableChecks = (sessionId: string | undefined): Loadable<ChecksState> =>
  useAnswers((answers) => answers[sessionId ?? ''] ?? LOADING);

/** Null until the engine has sent it. */
export function useChecks(sessionId: string | undefined): ChecksState | null {
  const answer = useLoadableChecks(sessionId);
  return answer.state === 'ready' ? answer.value : null;
}

/** Keeps a session's checks current while the caller is mounted, and no longer: an old pass may have gone stale. */
export function useFollowChecks(sessionId: string) {
  useEffect(() => () => useAnswers.setState({ [sessionId]: LOADING }), [sessionId]);
  useStream(
    sessionId,
    (options) => api.checks.watch({ sessionId }, options),
    (value) => useAnswers.setState({ [sessionId]: { state: 'ready', value } }),
    (message) => useAnswers.setState({ [sessionId]: { state: 'failed', message } }),
  );
}
