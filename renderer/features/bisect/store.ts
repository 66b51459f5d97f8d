import { useEffect } from 'react';
import { create } from 'zustand';
import type { BisectState } from '../../../shared/bisect';
import { api } from '../../engine/connection';
import { useStream } from '../../engine/useStream';
import { reportFailure } from '../../ui/toasts';

const NOTHING: BisectState = { running: null, finding: null };

const useStates = create<Record<string, BisectState>>(() => ({}));

/** A session's search, which is known only while the session is on screen. */
export const useBisect = (sessionId: string | undefined) => useStates((states) => states[sessionId ?? ''] ?? NOTHING);

export function useFollowBisect(sessionId: string) {
  const set = (state: BisectState) => useStates.setState({ [sessionId]: state });
  useEffect(() => () => useStates.setState({ [sessionId]: NOTHING }), [sessionId]);
  useStream(sessionId, (options) => api.bisect.watch({ sessionId }, options), set);
}

/** A search that the user cancelled rejects too, which is no news to them. */
const cancelled = new Set<string>();

export function startBisect(sessionId: string, check: string) {
  cancelled.delete(sessionId);
  const run = async () => {
    // What it says also arrives through `watch`, which outlasts a reload. Only an error comes this way.
    for await (const _ of await api.bisect.run({ sessionId, check, detached: true }));
  };
  reportFailure(run().catch((error: unknown) => (cancelled.has(sessionId) ? undefined : Promise.reject(error))));
}

export function cancelBisect(sessionId: string) {
  cancelled.add(sessionId);
  reportFailure(api.bisect.cancel({ sessionId }));
}
