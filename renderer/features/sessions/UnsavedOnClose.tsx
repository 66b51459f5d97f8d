import type { Session } from '../../../shared/workspace';
import { UnsavedNote } from '../files';

/** Says what closing a session does to its unsaved edits. It is `named` where several are closed. */
export function UnsavedOnClose({ session, named }: { session: Session; named?: boolean }) {
  const which = named ? `“${session.name}”` : 'the session';
  return (
    <UnsavedNote sessionId={session.id}>{`They are kept apart, and come back if you resume ${which}.`}</UnsavedNote>
  );
}
