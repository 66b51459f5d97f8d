import { useEffect } from 'react';
import { useShallow } from 'zustand/react/shallow';
import { count } from '../../shared/words';
import { useConnected } from '../engine/connection';
import { Note } from '../ui/Note';
import { attempt } from '../ui/toasts';
import { recoverDrafts, useBuffers } from './buffers';

/** The paths of a session's files that have unsaved edits. */
export function useUnsaved(sessionId: string): string[] {
  const connected = useConnected();
  useEffect(() => {
    if (connected) attempt(recoverDrafts(sessionId));
  }, [sessionId, connected]);
  return useBuffers(
    useShallow((all) =>
      Object.values(all).flatMap((one) => (one.draft && one.sessionId === sessionId ? one.path : [])),
    ),
  );
}

export const UnsavedDot = () => (
  <span role="img" aria-label="unsaved" className="inline-block size-1.5 shrink-0 rounded-full bg-attention" />
);

/** For a dialog that acts on the files as they are on disk. `children` says what becomes of the edits. */
export function UnsavedNote({ sessionId, children }: { sessionId: string; children: string }) {
  const paths = useUnsaved(sessionId);
  if (paths.length === 0) return null;
  const which = paths.length > 3 ? count(paths.length, 'file') : paths.join(', ');
  return <Note tone="attention">{`You have unsaved edits to ${which}. ${children}`}</Note>;
}
