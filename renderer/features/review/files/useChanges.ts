import { keepPreviousData, useQuery } from '@tanstack/react-query';
import { useMemo, useState } from 'react';
import type { FileChange } from '../../../../shared/snapshots';
import { api } from '../../../engine/connection';
import { sideOf, useEditors } from '../comments/editors';
import { useReading } from '../store/reading';

export interface Span {
  from: string;
  to: string;
}

export interface Changes {
  files: FileChange[];
  /** Until then, `files` holds only the first few, without their counts of lines. */
  complete: boolean;
  error: string | null;
  /** Newer changes are held back, because a comment is being written on these. */
  paused: boolean;
}

const FIRST_FILES = 6;
const NONE: FileChange[] = [];

/** What changed across a span. The caller is keyed by what it shows, so a new span is a live update of the same thing. */
export function useChanges(sessionId: string, span: Span | null): Changes {
  const [held, setHeld] = useState(span);
  const [start] = useState(span);
  const { from, to } = held ?? {};
  const opening = useQuery({
    queryKey: ['snapshots', 'first-changes', sessionId, start],
    queryFn: async () => (start ? api.snapshots.changes({ sessionId, ...start, most: FIRST_FILES }) : NONE),
  });
  // The whole list can take long, and must not get in the way of the first files.
  const ready = !opening.isPending;
  const whole = useQuery({
    queryKey: ['snapshots', 'changes', sessionId, from, to, ready],
    queryFn: async () => (ready && from && to ? api.snapshots.changes({ sessionId, from, to }) : null),
    placeholderData: keepPreviousData,
  });
  const complete = whole.data ?? null;
  const all = complete ?? opening.data ?? NONE;

  const writing = useEditors().some(
    (editor) => editor.sessionId === sessionId && all.some((change) => sideOf(change, editor)),
  );
  const outdated = span?.from !== from || span?.to !== to;
  if (outdated && !writing) setHeld(span);

  const onlyFile = useReading((reading) => reading.onlyFile);
  const files = useMemo(
    () =>
      onlyFile ? all.filter(({ path, oldPath }) => onlyFile.includes(path) || onlyFile.includes(oldPath ?? path)) : all,
    [all, onlyFile],
  );
  return {
    files: span ? files : NONE,
    complete: complete !== null,
    error: whole.error?.message ?? null,
    paused: outdated && writing,
  };
}
