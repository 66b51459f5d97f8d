import { useCallback, useMemo, useState } from 'react';
import type { FileChange } from '../../../../shared/snapshots';
import { useAnswer } from '../../../engine/calls';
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
  const opening = useAnswer(
    useCallback(
      async () => (start ? api.snapshots.changes({ sessionId, ...start, most: FIRST_FILES }) : NONE),
      [sessionId, start],
    ),
  );
  // The whole list can take long, and must not get in the way of the first files.
  const ready = opening.state !== 'loading';
  const whole = useAnswer(
    useCallback(
      async () => (ready && from && to ? api.snapshots.changes({ sessionId, from, to }) : null),
      [sessionId, from, to, ready],
    ),
    { keepPrevious: true },
  );
  const complete = whole.state === 'ready' ? whole.value : null;
  const all = complete ?? (opening.state === 'ready' ? opening.value : NONE);

  const writing = useEditors(({ editors }) =>
    editors.some((editor) => editor.sessionId === sessionId && all.some((change) => sideOf(change, editor))),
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
    error: whole.state === 'failed' ? whole.message : null,
    paused: outdated && writing,
  };
}
