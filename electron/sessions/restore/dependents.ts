import type { Source } from '../../../shared/snapshots';
import type { Dependents } from '../../../shared/turns';
import { findDependents, uniqueSources, type RestoreTarget } from '../../snapshots';
import type { Session } from '../session';

export function asDependents(sources: Source[]): Dependents {
  const unique = uniqueSources(sources);
  const turns = unique.flatMap(({ kind, n }) => (kind === 'turn' ? n : [])).sort((a, b) => a - b);
  return { turns, outside: unique.filter(({ kind }) => kind !== 'turn') };
}

/** What else an undo needs taken out of the folder at `now`, and the moves that take out all of it. */
export async function dependentsOf(session: Session, target: RestoreTarget & { kind: 'reverse' }, now: string) {
  const { kind: _, later = [], ...move } = target;
  const history = session.history.until(now);
  const store = await session.store();
  return store.withHistory(session.row.cwd, history, now, (rehearsal) =>
    findDependents(rehearsal, history.spans, move, later),
  );
}
