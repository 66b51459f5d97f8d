import { Refusal } from '../../base/refusal';
import type { RestoreRow, TurnRow } from '../../db';
import { snapshotsOf, type Session } from '../../sessions';
import { incomingOf } from '../../worktrees';

/** A session's history up to the start or the end of a turn. */
export interface Cut {
  parent: Session;
  snapshot: string;
  at: number;
  turns: TurnRow[];
  restores: RestoreRow[];
}

export function cutAt(parent: Session, n: number, before: boolean): Cut {
  const { timeline } = parent;
  const turn = timeline.turn(n);
  if (!before && turn.outcome === 'running')
    throw new Refusal(`Turn ${n} is still running. Fork from before it, or let it end.`);
  return {
    parent,
    snapshot: snapshotsOf(turn)[before ? 'pre' : 'post'],
    at: (!before && turn.endedAt) || turn.startedAt,
    turns: timeline.rows.matching({}).slice(0, before ? n - 1 : n),
    restores: timeline.restoreRows().filter(({ afterTurn }) => afterTurn < n),
  };
}

/** What the parent had pulled or merged by the cut. */
export async function incomingBefore({ parent, snapshot, turns, restores }: Cut) {
  const starts = new Set([
    parent.row.first,
    ...turns.flatMap(({ pre, post }) => [pre, post]),
    ...restores.map(({ result }) => result),
  ]);
  return (await incomingOf(parent)).filter(({ pre }) => pre !== snapshot && starts.has(pre));
}
