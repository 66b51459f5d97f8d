import { useEffect } from 'react';
import { create } from 'zustand';
import type { Comment } from '../../../../shared/review';
import type { Preferences } from '../../../../shared/settings';
import { api } from '../../../engine/connection';
import { useStream } from '../../../engine/useStream';
import { reportFailure } from '../../../ui/toasts';

interface Review extends Pick<Preferences, 'diffLayout'> {
  comments: Comment[];
  viewed: ReadonlySet<string>;
}

const NOTHING = { comments: [], viewed: new Set<string>() };

/** What the engine keeps for the desk that is on screen. */
export const useReview = create<Review>(() => ({ ...NOTHING, diffLayout: 'unified' }));

export function useFollowReview(sessionId: string) {
  useEffect(() => () => useReview.setState(NOTHING), [sessionId]);
  useStream(
    sessionId,
    async (options) => {
      useReview.setState(await api.preferences.get());
      return api.review.watch({ sessionId }, options);
    },
    ({ comments, viewed }) => useReview.setState({ comments, viewed: new Set(viewed) }),
  );
}

export function setDiffLayout(diffLayout: Preferences['diffLayout']) {
  useReview.setState({ diffLayout });
  reportFailure(api.preferences.update({ diffLayout }));
}

export function setViewed(sessionId: string, key: string, viewed: boolean) {
  const keys = new Set(useReview.getState().viewed);
  if (viewed) keys.add(key);
  else keys.delete(key);
  useReview.setState({ viewed: keys });
  reportFailure(api.review.setViewed({ sessionId, key, viewed }));
}
