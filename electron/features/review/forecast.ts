import type { UndoForecast } from '../../../shared/review';
import { goneIn, snapshotsOf, turnsTouching, type Session } from '../../sessions';

export async function forecastUndo(session: Session, n: number): Promise<UndoForecast> {
  const store = await session.store();
  const turn = session.timeline.turn(n);
  const span = { ...snapshotsOf(turn), gone: goneIn(turn) };
  const { conflicts, changes, onlyCopy } = await store.tryReversing(
    session.row.cwd,
    span,
    session.row.latest ?? span.post,
  );
  if (conflicts.length === 0 && onlyCopy) return { status: 'only-copy', reason: onlyCopy };
  if (conflicts.length === 0) return { status: changes > 0 ? 'clean' : 'unchanged' };
  return { status: 'conflict', files: conflicts, turns: await turnsTouching(store, session.timeline, n, conflicts) };
}
