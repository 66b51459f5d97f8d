import { queryOptions, useQuery } from '@tanstack/react-query';
import { useEffect } from 'react';
import type { OnlyCopies } from '../../../shared/closing';
import type { Session } from '../../../shared/workspace';
import { api } from '../../engine/connection';
import { useNow } from '../../lib/useNow';

/** Shared by all rows of a list. Discarding an expired session's files changes no session, and so must invalidate it. */
export const onlyCopiesQuery = queryOptions({
  queryKey: ['snapshots', 'only-copies'],
  queryFn: () => api.snapshots.sweep({ dryRun: true }),
});

/** What keeps a closed session from expiring, if anything does. */
export function useOnlyCopies(session: Session): OnlyCopies | undefined {
  const { id, expired, expiresAt, folderGone, queue } = session;
  const due = useNow(60_000) >= (expiresAt ?? Infinity);
  const { data, refetch } = useQuery(onlyCopiesQuery);
  useEffect(() => void refetch({ cancelRefetch: false }), [refetch, id, expired, due, folderGone, queue.length]);
  return data?.kept.find((one) => one.id === id);
}
