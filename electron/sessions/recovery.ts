import { rm } from 'node:fs/promises';
import { setPost } from '../turns/turn-snapshots';
import type { Context } from './context';
import type { Session } from './session';
import type { Sessions } from './sessions';

/** Settles what a crash left open: restores, when their store opens, and then turns. */
export async function recoverFromCrash({ data, database, stores }: Context, sessions: Sessions): Promise<void> {
  await rm(data.scratch, { recursive: true, force: true });
  for (const { sessionId } of database.restores.select({ applied: false }, ['sessionId'])) {
    await stores.of(sessions.get(sessionId).row.projectId).catch(console.error);
  }
  for (const { sessionId, n } of database.turns.select({ outcome: 'running' }, ['sessionId', 'n'])) {
    const session = sessions.get(sessionId);
    // If that fails, the turn keeps the last view that was taken while it ran.
    if (n === session.timeline.totals.turnCount) await takePost(session, n).catch(console.error);
    session.timeline.updateTurn(n, {
      outcome: 'interrupted',
      error: 'Turnwise stopped unexpectedly.',
      endedAt: Date.now(),
      approximate: true,
    });
  }
}

async function takePost(session: Session, n: number) {
  await session.halt('Turnwise stopped unexpectedly.');
  const { shared } = await session.recording();
  try {
    await setPost(shared.store, session.timeline, n, await shared.folder.capture());
  } finally {
    await session.stopWatching();
  }
}
