import type { Unsent } from '../../../shared/closing';
import type { LockedSession, Session } from '../../sessions';

/** What the user wrote for a closed session, and can get back only by resuming it. */
export async function listUnsent(session: Session): Promise<Unsent[]> {
  if (session.state !== 'closed') return [];
  const found = session.row.queued.flatMap(({ text, ownWords = text }): Unsent | [] =>
    ownWords ? { kind: 'prompt', path: null, text: ownWords } : [],
  );
  await session.context.events.emit('listingUnsent', session, found);
  return found;
}

export async function discardUnsent(session: LockedSession): Promise<void> {
  for (const { id } of session.queue.prompts) session.queue.discard(id);
  await session.context.events.emit('discardingUnsent', session);
}
