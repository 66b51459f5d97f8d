import type { VerifyEvent } from '../../../shared/checks';
import type { OutsideEdit } from '../../../shared/review';
import type { Restore, Turn } from '../../../shared/turns';
import { turnsOf, type Selection } from '../../state/selection';
import { CHECK_EVENTS } from '../checks';
import { turnText } from '../turns';

/** One row of a session's timeline. */
export type Entry =
  | { kind: 'turn'; turn: Turn }
  | { kind: 'restore'; restore: Restore }
  | { kind: 'event'; event: VerifyEvent; index: number; afterRestore: number }
  | { kind: 'outside'; edit: OutsideEdit };

/** How many turns, and how many restores, lie behind an entry's end. An outside edit sorts after its equals. */
function sortKeyOf(entry: Entry): [number, number] {
  if (entry.kind === 'turn') return [entry.turn.n, -1];
  if (entry.kind === 'restore') return [entry.restore.afterTurn, entry.restore.n];
  if (entry.kind === 'event') return [entry.event.afterTurn, entry.afterRestore + 0.25];
  return [entry.edit.afterTurn, entry.edit.afterRestore + 0.5];
}

/** In the order that they happened. */
export function entriesOf(turns: Turn[], restores: Restore[], edits: OutsideEdit[], events: VerifyEvent[]): Entry[] {
  const entries: Entry[] = [
    ...turns.map((turn) => ({ kind: 'turn', turn }) as const),
    ...restores.map((restore) => ({ kind: 'restore', restore }) as const),
    ...edits.map((edit) => ({ kind: 'outside', edit }) as const),
    ...events.map((event, index) => {
      const afterRestore = restores.findLast(({ at }) => at <= event.at)?.n ?? 0;
      return { kind: 'event', event, index, afterRestore } as const;
    }),
  ];
  return entries.sort((a, b) => {
    const [first, second] = [sortKeyOf(a), sortKeyOf(b)];
    return first[0] - second[0] || first[1] - second[1];
  });
}

export function selectionOf(entry: Entry): Selection {
  if (entry.kind === 'turn') return { kind: 'turn', n: entry.turn.n };
  if (entry.kind === 'restore') return { kind: 'restore', n: entry.restore.n };
  if (entry.kind === 'event') return { kind: 'event', index: entry.index };
  return { kind: 'outside', afterTurn: entry.edit.afterTurn, afterRestore: entry.edit.afterRestore };
}

/** Of a range, the entry is the end that moves. */
export function isEntryOf(selection: Selection, entry: Entry): boolean {
  switch (selection.kind) {
    case 'all':
      return false;
    case 'turn':
    case 'range':
      return entry.kind === 'turn' && entry.turn.n === selection.n;
    case 'restore':
      return entry.kind === 'restore' && entry.restore.n === selection.n;
    case 'event':
      return entry.kind === 'event' && entry.index === selection.index;
    case 'outside':
      return (
        entry.kind === 'outside' &&
        entry.edit.afterTurn === selection.afterTurn &&
        entry.edit.afterRestore === selection.afterRestore
      );
  }
}

export function isInRange(selection: Selection, entry: Entry): boolean {
  const [first, last] = turnsOf(selection) ?? [0, -1];
  const [turn] = sortKeyOf(entry);
  return turn >= first && (entry.kind === 'turn' ? turn <= last : turn < last);
}

export function filesOf(entry: Entry): string[] {
  if (entry.kind === 'event') return [];
  return (entry.kind === 'turn' ? entry.turn : entry.kind === 'restore' ? entry.restore : entry.edit).files;
}

/** What a search looks through. */
export function entryText(entry: Entry): string {
  if (entry.kind === 'turn') return turnText(entry.turn);
  if (entry.kind === 'event') return `${CHECK_EVENTS[entry.event.kind].title}\n${entry.event.text}`;
  return [entry.kind === 'restore' ? entry.restore.title : 'Outside a turn', ...filesOf(entry)].join('\n');
}
