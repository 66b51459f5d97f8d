import { useEffect } from 'react';
import { create } from 'zustand';
import type { Comment } from '../../shared/review';
import type { Preferences } from '../../shared/settings';
import { attempt } from '../ui/toasts';
import { api, useConnected } from './connection';

interface Review extends Pick<Preferences, 'diffLayout'> {
  comments: Comment[];
  viewed: ReadonlySet<string>;
}

const NOTHING = { comments: [], viewed: new Set<string>() };

/** What the engine keeps for the desk that is on screen. */
export const useReview = create<Review>(() => ({ ...NOTHING, diffLayout: 'unified' }));

export function useFollowReview(sessionId: string) {
  const connected = useConnected();
  useEffect(() => () => useReview.setState(NOTHING), [sessionId]);
  useEffect(() => {
    if (!connected) return;
    const stop = new AbortController();
    const follow = async () => {
      useReview.setState(await api.preferences.get());
      for await (const { comments, viewed } of await api.review.watch({ sessionId }, { signal: stop.signal })) {
        if (!stop.signal.aborted) useReview.setState({ comments, viewed: new Set(viewed) });
      }
    };
    // The stream ends with an error when the desk closes or the connection is lost, which is said elsewhere.
    follow().catch(() => {});
    return () => stop.abort();
  }, [sessionId, connected]);
}

export function setDiffLayout(diffLayout: Preferences['diffLayout']) {
  useReview.setState({ diffLayout });
  attempt(api.preferences.update({ diffLayout }));
}

export function setViewed(sessionId: string, key: string, viewed: boolean) {
  const keys = new Set(useReview.getState().viewed);
  if (viewed) keys.add(key);
  else keys.delete(key);
  useReview.setState({ viewed: keys });
  attempt(api.review.setViewed({ sessionId, key, viewed }));
}
