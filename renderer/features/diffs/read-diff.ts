import { queryOptions, useQuery } from '@tanstack/react-query';
import type { FileChange, FileDiff } from '../../../shared/snapshots';
import { api } from '../../engine/connection';
import { queryClient } from '../../engine/queries';
import type { Loadable } from '../../lib/loadable';
import type { TextDiff } from './rows';

export type Diff = TextDiff | Exclude<FileDiff, { kind: 'text' }>;

const KEEP_OPENING_MS = 120_000;
/** A whole diff can be megabytes long. */
const KEEP_WHOLE_MS = 15_000;

const linesOf = (text: string) => text.match(/[^\n]*\n|[^\n]+/g) ?? [];
const isPartial = (diff: Diff | undefined) => diff?.kind === 'text' && diff.partial;

/** The diff of two blobs never changes. */
function diffQuery(sessionId: string, { before, after }: FileChange, whole: boolean) {
  const request = { sessionId, before: before?.blob ?? null, after: after?.blob ?? null, whole };
  return queryOptions({
    queryKey: ['snapshots', 'diff', request],
    queryFn: async (): Promise<Diff> => {
      const diff = await api.snapshots.diff(request);
      return diff.kind === 'text' ? { ...diff, before: linesOf(diff.before), after: linesOf(diff.after) } : diff;
    },
    staleTime: Infinity,
    gcTime: whole ? KEEP_WHOLE_MS : KEEP_OPENING_MS,
  });
}

export async function readHunks(sessionId: string, change: FileChange) {
  const opening = await queryClient.query(diffQuery(sessionId, change, false));
  const diff = isPartial(opening) ? await queryClient.query(diffQuery(sessionId, change, true)) : opening;
  return diff.kind === 'text' ? diff.hunks.filter(({ oldLines, newLines }) => oldLines + newLines > 0) : [];
}

/** The opening of a long diff comes first, and then all of it. */
export function useDiff(sessionId: string, change: FileChange): Loadable<Diff> {
  const opening = useQuery(diffQuery(sessionId, change, false));
  const whole = useQuery({ ...diffQuery(sessionId, change, true), enabled: isPartial(opening.data) });
  return whole.isPending ? opening : whole;
}
