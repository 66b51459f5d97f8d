import { useEffect, useMemo } from 'react';
import { useShallow } from 'zustand/react/shallow';
import { count } from '../../../shared/words';
import type { Session } from '../../../shared/workspace';
import { useConnected } from '../../engine/connection';
import { useStream } from '../../engine/useStream';
import { Note } from '../../ui/Note';
import { reportFailure } from '../../ui/toasts';
import { keepAllDrafts, recoverDrafts, useBuffers } from './buffers';
import { watchOtherDrafts } from './drafts';
import { useOtherDrafts } from './kept';

/** Keeps this page's drafts its own while it is open, and follows those of the others. */
export function useFollowDrafts() {
  const open = (options: { signal: AbortSignal }) => watchOtherDrafts(options).finally(keepAllDrafts);
  useStream('drafts', open, (all) => useOtherDrafts.setState({ all }));
}

/** The paths of a session's files that have unsaved edits, in this page or another. */
export function useUnsaved(sessionId: string): string[] {
  const connected = useConnected();
  useEffect(() => {
    if (connected) reportFailure(recoverDrafts(sessionId));
  }, [sessionId, connected]);
  const own = useBuffers(
    useShallow((all) =>
      Object.values(all).flatMap((one) => (one.draft && one.sessionId === sessionId ? one.path : [])),
    ),
  );
  const others = useOtherDrafts(
    useShallow(({ all }) => all.flatMap((one) => (one.sessionId === sessionId ? one.path : []))),
  );
  return useMemo(() => [...new Set([...own, ...others])], [own, others]);
}

export const UnsavedDot = () => (
  <span role="img" aria-label="unsaved" className="inline-block size-1.5 shrink-0 rounded-full bg-attention" />
);

/** Warns of unsaved edits in a dialog that acts on the files as they are on disk. `children` says what becomes of the edits. */
export function UnsavedNote({ sessionId, children }: { sessionId: string; children: string }) {
  const paths = useUnsaved(sessionId);
  if (paths.length === 0) return null;
  const which = paths.length > 3 ? count(paths.length, 'file') : paths.join(', ');
  return <Note tone="attention">{`You have unsaved edits to ${which}. ${children}`}</Note>;
}

export const UnsavedBadge = ({ session }: { session: Session }) => useUnsaved(session.id).length > 0 && <UnsavedDot />;
