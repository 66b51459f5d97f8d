import { useEffect } from 'react';
import { create } from 'zustand';
import type { ChecksState } from '../../shared/checks';
import { messageOf, type Answer } from './calls';
import { api, useConnected } from './connection';

const LOADING = { state: 'loading' } as const;

const useAnswers = create<Record<string, Answer<ChecksState>>>(() => ({}));

export const useChecksAnswer = (sessionId: string | undefined): Answer<ChecksState> =>
  useAnswers((answers) => answers[sessionId ?? ''] ?? LOADING);

/** Null until the engine has sent it. */
export function useChecks(sessionId: string | undefined): ChecksState | null {
  const answer = useChecksAnswer(sessionId);
  return answer.state === 'ready' ? answer.value : null;
}

/** Keeps a session's checks current while the caller is mounted, and no longer: an old pass may have gone stale. */
export function useFollowChecks(sessionId: string) {
  const connected = useConnected();
  useEffect(() => () => useAnswers.setState({ [sessionId]: LOADING }), [sessionId]);
  useEffect(() => {
    if (!connected) return;
    const stop = new AbortController();
    const set = (answer: Answer<ChecksState>) => {
      if (!stop.signal.aborted) useAnswers.setState({ [sessionId]: answer });
    };
    const follow = async () => {
      for await (const value of await api.checks.watch({ sessionId }, { signal: stop.signal }))
        set({ state: 'ready', value });
    };
    follow().catch((error: unknown) => set({ state: 'failed', message: messageOf(error) }));
    return () => stop.abort();
  }, [sessionId, connected]);
}
