import type { Restore, Turn } from '../../shared/turns';
import type { Selection } from '../shell/navigation';

/** One row of a session's timeline. */
export type Entry = { kind: 'turn'; n: number; turn: Turn } | { kind: 'restore'; n: number; restore: Restore };

interface History {
  turns: Turn[];
  restores: Restore[];
}

const ofTurn = (turn: Turn): Entry => ({ kind: 'turn', n: turn.n, turn });
const ofRestore = (restore: Restore): Entry => ({ kind: 'restore', n: restore.n, restore });

/** Turns and restores in the order that they happened. */
export function entriesOf({ turns, restores }: History): Entry[] {
  const place = (entry: Entry) => (entry.kind === 'turn' ? entry.n : entry.restore.afterTurn + 0.5);
  return [...turns.map(ofTurn), ...restores.map(ofRestore)].sort((a, b) => place(a) - place(b));
}

/** Falls back to the latest turn. */
export function selectedEntry({ turns, restores }: History, selection: Selection | null): Entry | undefined {
  const restore = selection?.kind === 'restore' && restores.find(({ n }) => n === selection.n);
  if (restore) return ofRestore(restore);
  const turn = (selection?.kind === 'turn' && turns.find(({ n }) => n === selection.n)) || turns.at(-1);
  return turn && ofTurn(turn);
}
