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

/** Whether a file is, or may be, in another encoding than UTF-8. ISO-2022-JP is ASCII with escapes. */
export function hasEncodingChoice(diff: Diff): boolean {
  if (diff.kind !== 'text') return diff.kind === 'binary';
  if (diff.declared || diff.labelled || diff.encodings.some((name) => name !== 'utf-8')) return true;
  return [diff.before, diff.after].some((lines) => lines.some((line) => line.includes('\x1b$')));
}

export async function pickEncoding(sessionId: string, path: string, encoding: string | null) {
  await api.snapshots.pickEncoding({ sessionId, path, encoding });
  await queryClient.invalidateQueries({ queryKey: ['snapshots', 'diff', { path }] });
}

function diffQuery(sessionId: string, { path, before, after }: FileChange, whole: boolean) {
  const request = { sessionId, path, before: before?.blob ?? null, after: after?.blob ?? null, whole };
  return queryOptions({
    queryKey: ['snapshots', 'diff', request],
    queryFn: async (): Promise<Diff> => {
      const diff = await api.snapshots.diff(request);
      return diff.kind === 'text' ? { ...diff, before: linesOf(diff.before), after: linesOf(diff.after) } : diff;
    },
    // The diff of two blobs changes only with their encoding, which `.gitattributes` may have named since.
    staleTime: ({ state }) => (state.data && hasEncodingChoice(state.data) ? 0 : Infinity),
    gcTime: whole ? KEEP_WHOLE_MS : KEEP_OPENING_MS,
  });
}

export async function readDiff(sessionId: string, change: FileChange): Promise<Diff> {
  const opening = await queryClient.query(diffQuery(sessionId, change, false));
  return isPartial(opening) ? queryClient.query(diffQuery(sessionId, change, true)) : opening;
}

export async function readHunks(sessionId: string, change: FileChange) {
  const diff = await readDiff(sessionId, change);
  return diff.kind === 'text' ? diff.hunks.filter(({ oldLines, newLines }) => oldLines + newLines > 0) : [];
}

/** The opening of a long diff comes first, and then all of it. */
export function useDiff(sessionId: string, change: FileChange): Loadable<Diff> {
  const opening = useQuery(diffQuery(sessionId, change, false));
  const whole = useQuery({ ...diffQuery(sessionId, change, true), enabled: isPartial(opening.data) });
  return whole.isPending || !isPartial(opening.data) ? opening : whole;
}
