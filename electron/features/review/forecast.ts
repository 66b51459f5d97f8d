import type { UndoForecast } from '../../../shared/review';
import { asDependents, undoMove, type Session } from '../../sessions';
import { findDependents } from '../../snapshots';

export async function forecastUndo(session: Session, n: number): Promise<UndoForecast> {
  const { row, timeline, atWork } = session;
  const move = undoMove(session, n);
  // During a turn, `latest` and that turn's `post` are written a moment apart.
  const now = (atWork ? timeline.lastTurns(1)[0]?.post : null) ?? row.latest ?? move.post;
  const history = session.history.until(now);
  return (await session.store()).withHistory(row.cwd, history, now, async (rehearsal): Promise<UndoForecast> => {
    const attempt = await rehearsal.attempt([move]);
    if ('files' in attempt) {
      const { sources } = await findDependents(rehearsal, history.spans, move, []);
      return { status: 'conflict', files: attempt.files, ...asDependents(sources) };
    }
    const reason = await rehearsal.onlyCopy(attempt.stages);
    if (reason) return { status: 'only-copy', reason };
    return { status: (await rehearsal.changesAnything(attempt.stages)) ? 'clean' : 'unchanged' };
  });
}
