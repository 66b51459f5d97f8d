import type { Source } from '../../shared/snapshots';
import type { Author, Turn } from '../../shared/turns';
import type { Session } from './session';

/** A stretch of a session's history, between two snapshots. */
interface HistorySpan {
  author: Author;
  by: Source;
  from: string;
  to: string;
  afterTurn: number;
  afterRestore: number;
  /** Null for a gap, whose files nobody has listed yet. */
  files: string[] | null;
}

/** The whole way from the first snapshot to `now`: turns, restores, and the gaps between them. */
export function historyOf(
  { row, timeline, atWork }: Session,
  // During a turn, `latest` and that turn's `post` are written a moment apart.
  now = atWork ? null : row.latest,
): HistorySpan[] {
  const turns = timeline
    .turnSpans()
    .map(({ n, pre, post, files }) => ({ order: n, turn: n, from: pre, to: post, files }));
  const restores = timeline.restoreRows().map(({ n, afterTurn, safety, result, files }) => ({
    order: afterTurn + 0.5,
    restore: n,
    from: safety,
    to: result,
    files,
  }));

  const spans: HistorySpan[] = [];
  const place = { afterTurn: 0, afterRestore: 0 };
  let reached = row.first;
  const gapUntil = (to: string | null) => {
    if (reached && to && reached !== to)
      spans.push({
        author: 'outside',
        by: { kind: 'outside', n: place.afterTurn },
        from: reached,
        to,
        ...place,
        files: null,
      });
  };
  for (const entry of [...turns, ...restores].sort((a, b) => a.order - b.order)) {
    const { from, to, files } = entry;
    gapUntil(from);
    const by: Source = 'turn' in entry ? { kind: 'turn', n: entry.turn } : { kind: 'restore', n: entry.restore };
    if (from && to) spans.push({ author: 'turn' in entry ? entry.turn : 'restore', by, from, to, ...place, files });
    if ('turn' in entry) place.afterTurn = entry.turn;
    else place.afterRestore = entry.restore;
    reached = to ?? from ?? reached;
  }
  gapUntil(now);
  return spans;
}

/** The ignored files that a turn deleted. */
export const goneIn = ({ notCovered }: Pick<Turn, 'notCovered'>) =>
  notCovered.flatMap(({ path, reason }) => (reason === 'deleted' ? path : []));
