import type { FileChange } from '../../shared/snapshots';
import type { LandingRow } from '../db/rows';
import type { Session } from '../sessions/session';
import type { Store } from '../snapshots/store';

/** A stretch of a session's past between two snapshots: a turn, or edits outside any. */
export interface Span {
  turn: number | null;
  /** How many turns came before it. */
  afterTurn: number;
  undone: boolean;
  from: string;
  to: string;
}

export interface Step extends Span {
  /** False for what is undone or has landed. */
  lands: boolean;
  changes: FileChange[];
}

/** All that happened up to the snapshot `now`, apart from restores. */
export function listSpans({ timeline, row }: Session, now: string): Span[] {
  const spans: Span[] = [];
  const restores = timeline.restoreRows();
  let at = row.first;

  const outside = (afterTurn: number, end: string | null) => {
    const upTo = (to: string | null) => {
      if (at && to && at !== to) spans.push({ turn: null, afterTurn, undone: false, from: at, to });
    };
    for (const { safety, result } of restores.filter((restore) => restore.afterTurn === afterTurn)) {
      upTo(safety);
      at = result;
    }
    upTo(end);
  };

  const turns = timeline.turns();
  for (const { n, pre, post, undone } of turns) {
    outside(n - 1, post ? pre : null);
    if (!pre || !post) continue;
    spans.push({ turn: n, afterTurn: n - 1, undone, from: pre, to: post });
    at = post;
  }
  outside(turns.length, now);
  return spans;
}

/** The spans from the oldest one that is still to land, with their changes. */
export async function listSteps(store: Store, spans: Span[], last?: LandingRow): Promise<Step[]> {
  const landed = new Set(last?.turns);
  const steps: Step[] = [];
  for (const span of spans) {
    const lands = span.turn ? !span.undone && !landed.has(span.turn) : span.afterTurn >= (last?.afterTurn ?? 0);
    if (lands || steps.length > 0) steps.push({ ...span, lands, changes: await store.changes(span.from, span.to) });
  }
  return steps;
}
