import type { Turn } from '../../../shared/turns';
import type { Session } from '../../../shared/workspace';
import type { Selection } from '../../state/selection';
import { isEntryOf, isInRange, type Entry } from './entries';
import type { Span } from './files/useChanges';

/** What the desk shows. Its span is null where a snapshot is missing. */
export type Subject = { span: Span | null } & (
  | Entry
  | { kind: 'range'; turns: Turn[]; between: Entry[] }
  | { kind: 'all'; turns: Turn[] }
);

const spanOf = (from?: string | null, to?: string | null) => (from && to ? { from, to } : null);

/** The selection must name one of the entries, or all changes. */
export function subjectOf(session: Session, turns: Turn[], entries: Entry[], selection: Selection): Subject {
  if (selection.kind === 'all') return { kind: 'all', turns, span: spanOf(session.first, session.latest) };
  if (selection.kind === 'range') {
    const within = entries.filter((entry) => isInRange(selection, entry));
    const own = within.flatMap((entry) => (entry.kind === 'turn' ? entry.turn : []));
    const span = spanOf(own.find(({ pre }) => pre)?.pre, own.findLast(({ post }) => post)?.post);
    return {
      kind: 'range',
      turns: own,
      between: within.filter(({ kind }) => kind === 'restore' || kind === 'outside'),
      span,
    };
  }
  const entry = entries.find((each) => isEntryOf(selection, each))!;
  if (entry.kind === 'turn') return { ...entry, span: spanOf(entry.turn.pre, entry.turn.post) };
  if (entry.kind === 'restore') return { ...entry, span: spanOf(entry.restore.safety, entry.restore.result) };
  if (entry.kind === 'event') return { ...entry, span: null };
  return { ...entry, span: spanOf(entry.edit.from, entry.edit.to) };
}
