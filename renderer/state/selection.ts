/** Names what the review desk shows. */
export type Selection =
  | { kind: 'all' }
  | { kind: 'turn'; n: number }
  /** The turns from `anchor` to `n`, in either order. */
  | { kind: 'range'; anchor: number; n: number }
  | { kind: 'restore'; n: number }
  /** A change of gate or trust, by its place among them. */
  | { kind: 'event'; index: number }
  | { kind: 'outside'; afterTurn: number; afterRestore: number };

/** The first and the last turn of a selection of turns. */
export function turnsOf(selection: Selection | null): [number, number] | null {
  if (selection?.kind === 'turn') return [selection.n, selection.n];
  if (selection?.kind !== 'range') return null;
  return [Math.min(selection.anchor, selection.n), Math.max(selection.anchor, selection.n)];
}

/** The selection that reaches from the current one to turn `n`. */
export function extendedTo(selection: Selection | null, n: number): Selection {
  const anchor = selection?.kind === 'range' ? selection.anchor : selection?.kind === 'turn' ? selection.n : n;
  return anchor === n ? { kind: 'turn', n } : { kind: 'range', anchor, n };
}
