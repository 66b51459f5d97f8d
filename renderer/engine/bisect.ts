import { useEffect } from 'react';
import { create } from 'zustand';
import type { BisectState } from '../../shared/bisect';
import { attempt } from '../ui/toasts';
import { api, useConnected } from './connection';

const NOTHING: BisectState = { running: null, finding: null };

const useStates = create<Record<string, BisectState>>(() => ({}));

/** Known only of sessions on screen. */
export const useBisect = (sessionId: string | undefined) => useStates((states) => states[sessionId ?? ''] ?? NOTHING);

export function useFollowBisect(sessionId: string) {
  const connected = useConnected();
  useEffect(() => {
    if (!connected) return;
    const stop = new AbortController();
    const follow = async () => {
      for await (const state of await api.bisect.watch({ sessionId }, { signal: stop.signal })) {
        if (!stop.signal.aborted) useStates.setState({ [sessionId]: state });
      }
    };
    // The stream ends with an error when the view closes or the connection is lost, which is said elsewhere.
    follow().catch(() => {});
    return () => {
      stop.abort();
      useStates.setState({ [sessionId]: NOTHING });
    };
  }, [sessionId, connected]);
}

/** A search that the user cancelled rejects too, which is no news to them. */
const cancelled = new Set<string>();

export function startBisect(sessionId: string, check: string) {
  cancelled.delete(sessionId);
  const run = async () => {
    // What it says also arrives through `watch`, but the search lasts only while it is listened to.
    for await (const _ of await api.bisect.run({ sessionId, check }));
  };
  attempt(run().catch((error: unknown) => (cancelled.has(sessionId) ? undefined : Promise.reject(error))));
}

export function cancelBisect(sessionId: string) {
  cancelled.add(sessionId);
  attempt(api.bisect.cancel({ sessionId }));
}
