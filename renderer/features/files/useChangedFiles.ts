import { keepPreviousData, useQuery } from '@tanstack/react-query';
import type { FileChange } from '../../../shared/snapshots';
import type { Session } from '../../../shared/workspace';
import { api } from '../../engine/connection';
import { foldersAbove } from './useTree';

const MOST_MARKED = 20_000;
const NONE = new Map<string, FileChange['status']>();

/** How each file differs from the session's start. A folder with any change in it counts as modified. */
export function useChangedFiles({ id: sessionId, first, latest }: Session) {
  const { data } = useQuery({
    queryKey: ['files', 'changed', sessionId, first, latest],
    enabled: !!first && !!latest,
    placeholderData: keepPreviousData,
    queryFn: async () => {
      const marks = new Map(NONE);
      for (const { path, oldPath, status } of await api.snapshots.changes({
        sessionId,
        from: first!,
        to: latest!,
        most: MOST_MARKED,
      })) {
        for (const folder of [path, oldPath ?? ''].flatMap(foldersAbove)) marks.set(folder, 'modified');
        if (status !== 'deleted') marks.set(path, status);
      }
      return marks;
    },
  });
  return data ?? NONE;
}
