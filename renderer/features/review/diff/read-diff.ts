import { useCallback } from 'react';
import type { FileChange, FileDiff } from '../../../../shared/snapshots';
import { useAnswer, type Loadable } from '../../../engine/calls';
import { api } from '../../../engine/connection';
import { Memo } from '../../../engine/memo';
import type { TextDiff } from './rows';

export type Diff = TextDiff | Exclude<FileDiff, { kind: 'text' }>;

const openings = new Memo<Diff>(100);
const longDiffs = new Memo<Diff>(8);

const linesOf = (text: string) => text.match(/[^\n]*\n|[^\n]+/g) ?? [];
const isPartial = (diff: Diff | undefined) => diff?.kind === 'text' && diff.partial;

function read(sessionId: string, before: string | null, after: string | null, whole: boolean): Promise<Diff> {
  return (whole ? longDiffs : openings).get(`${before} ${after}`, async () => {
    const diff = await api.snapshots.diff({ sessionId, before, after, whole });
    return diff.kind === 'text' ? { ...diff, before: linesOf(diff.before), after: linesOf(diff.after) } : diff;
  });
}

async function readWhole(sessionId: string, before: string | null, after: string | null): Promise<Diff> {
  const opening = await read(sessionId, before, after, false);
  return isPartial(opening) ? read(sessionId, before, after, true) : opening;
}

export async function readHunks(sessionId: string, { before, after }: FileChange) {
  const diff = await readWhole(sessionId, before?.blob ?? null, after?.blob ?? null);
  return diff.kind === 'text' ? diff.hunks.filter(({ oldLines, newLines }) => oldLines + newLines > 0) : [];
}

/** The opening of a long diff comes first, and then all of it. */
export function useDiff(sessionId: string, change: FileChange): Loadable<Diff> {
  const [before, after] = [change.before?.blob ?? null, change.after?.blob ?? null];
  const opening = useAnswer(useCallback(() => read(sessionId, before, after, false), [sessionId, before, after]));
  const whole = useAnswer(useCallback(() => readWhole(sessionId, before, after), [sessionId, before, after]));
  if (whole.state !== 'loading') return whole;
  const known = longDiffs.known(`${before} ${after}`) ?? openings.known(`${before} ${after}`);
  return known ? { state: 'ready', value: known } : opening;
}
