import type { RestoreRequest } from '../../shared/turns';
import type { RestoreRow } from '../db';

type UndoEffect = Pick<RestoreRow, 'undid' | 'redid'>;
type LoggedRestore = UndoEffect & Pick<RestoreRow, 'n' | 'afterTurn' | 'request'>;

/** The turns whose changes these restores, in order, were asked to take out. The files have the last word. */
export function undoneTurns(restores: UndoEffect[]): Set<number> {
  const undone = new Set<number>();
  for (const { undid, redid } of restores) {
    for (const n of undid) undone.add(n);
    for (const n of redid) undone.delete(n);
  }
  return undone;
}

/** The restores that a later oops, itself still in force, has reversed. */
export function reversedRestores(restores: LoggedRestore[]): Set<number> {
  const reversed = new Set<number>();
  for (const { n, request } of restores.toReversed()) {
    if (request.kind === 'oops' && request.restore && !reversed.has(n)) reversed.add(request.restore);
  }
  return reversed;
}

/** The restores whose turn, brought over from another session, no later one of them has taken out again. */
export function standingPicks(restores: LoggedRestore[]): Set<number> {
  /** What stood before each restore, and at the end. */
  const states: number[][] = [[]];
  for (const { n, request } of restores) {
    const now = states.at(-1)!;
    if (request.kind === 'pick') states.push([...now, n]);
    else if (request.kind === 'back')
      states.push(states[restores.findIndex(({ afterTurn }) => afterTurn >= request.turn)] ?? now);
    else if (request.kind === 'oops') {
      const target = restores.findIndex((one) => one.n === request.restore);
      const [before = [], after = []] = [states[target], states[target + 1]];
      const kept = now.filter((pick) => before.includes(pick) || !after.includes(pick));
      states.push([...kept, ...before.filter((pick) => !after.includes(pick))]);
    } else states.push(now);
  }
  return new Set(states.at(-1));
}

/** Which turns a new restore takes out and puts back. */
export function flipsOf(request: RestoreRequest, restores: LoggedRestore[], turnCount: number): UndoEffect {
  const before = undoneTurns(restores);
  const after = undoneAfter(request, restores, turnCount);
  return { undid: [...after].filter((n) => !before.has(n)), redid: [...before].filter((n) => !after.has(n)) };
}

function undoneAfter(request: RestoreRequest, restores: LoggedRestore[], turnCount: number): Set<number> {
  switch (request.kind) {
    case 'undo':
      return undoneTurns([
        ...restores,
        { undid: [...(request.file ? [] : [request.turn]), ...(request.also ?? [])], redid: [] },
      ]);
    case 'redo':
      return undoneTurns([...restores, { undid: [], redid: [request.turn] }]);
    case 'pick':
      return undoneTurns(restores);
    case 'back': {
      // That turn's snapshots hold what the restores before it had left.
      const undone = undoneTurns(restores.filter(({ afterTurn }) => afterTurn < request.turn));
      for (let n = request.before ? request.turn : request.turn + 1; n <= turnCount; n++) undone.add(n);
      return undone;
    }
    case 'oops': {
      const target = restores.find(({ n }) => n === request.restore);
      return undoneTurns([...restores, { undid: target?.redid ?? [], redid: target?.undid ?? [] }]);
    }
  }
}
