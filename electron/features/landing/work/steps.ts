import type { FileChange } from '../../../../shared/snapshots';
import type { TurnKey } from '../../../../shared/turns';
import { toBytes, type BytePath } from '../../../base/byte-paths';
import type { RestoreRow } from '../../../db';
import { keyOfPick, type Session } from '../../../sessions';
import type { Store } from '../../../snapshots';
import { broughtTurns } from './landable-turns';
import type { LandingRow } from './rows';

/** A stretch of a session's past between two snapshots: a turn, or edits outside any. */
export interface HistorySpan {
  turn: TurnKey | null;
  /** How many turns came before it. */
  afterTurn: number;
  /** The restores that came after it, less those that brought a turn over. */
  later: RestoreRow[];
  undone: boolean;
  from: string;
  to: string;
}

export interface HistoryStep extends HistorySpan {
  /** False for what is undone or has landed. */
  lands: boolean;
  changes: FileChange[];
  /** Files in which a part of a turn may have been undone after this step. */
  partlyUndone: BytePath[];
}

/** All that happened up to the snapshot `now`, apart from restores that brought no turn over. */
export function listSpans(session: Session, now: string): HistorySpan[] {
  const { timeline, row } = session;
  const brought = broughtTurns(session);
  const spans: HistorySpan[] = [];
  const restores = timeline.restoreRows();
  let at = row.first;
  let later = restores.filter(({ picked }) => !picked);

  const outside = (afterTurn: number, end: string | null) => {
    const upTo = (to: string | null) => {
      if (at && to && at !== to) spans.push({ turn: null, afterTurn, later, undone: false, from: at, to });
    };
    for (const restore of restores.filter((one) => one.afterTurn === afterTurn)) {
      const { safety: from, result: to } = restore;
      upTo(from);
      at = to;
      const turn = brought.find(({ n }) => n === keyOfPick(restore));
      if (turn) spans.push({ turn: turn.n, afterTurn, later, undone: turn.undone, from, to });
      else later = later.slice(1);
    }
    upTo(end);
  };

  const turns = timeline.turns();
  for (const { n, pre, post, undone } of turns) {
    outside(n - 1, post ? pre : null);
    if (!pre || !post) continue;
    spans.push({ turn: n, afterTurn: n - 1, later, undone, from: pre, to: post });
    at = post;
  }
  outside(turns.length, now);
  return spans;
}

/** The spans from the oldest one that is still to land, with their changes. */
export async function listSteps(store: Store, spans: HistorySpan[], last?: LandingRow): Promise<HistoryStep[]> {
  const landed = new Set(last?.turns);
  const steps: HistoryStep[] = [];
  for (const span of spans) {
    const lands = span.turn ? !span.undone && !landed.has(span.turn) : span.afterTurn >= (last?.afterTurn ?? 0);
    if (!lands && steps.length === 0) continue;
    const partlyUndone = span.later.flatMap(filesUndoneBy).map(toBytes);
    steps.push({ ...span, lands, changes: await store.changes(span.from, span.to), partlyUndone });
  }
  await followUndoneRenames(store, steps);
  return steps;
}

const filesUndoneBy = ({ request, files }: RestoreRow) =>
  request.kind === 'undo' ? [...(request.file ? [request.file] : []), ...files] : [];

/** Where a restore gave a file its old name back, the steps since the rename get that name too. */
async function followUndoneRenames(store: Store, steps: HistoryStep[]) {
  const renames: { restore: RestoreRow; from: string; to: string }[] = [];
  for (const restore of steps[0]?.later ?? []) {
    for (const { oldPath: from, path: to } of await store.changes(restore.safety, restore.result)) {
      if (from === null) continue;
      const reversed = renames.findLastIndex((one) => one.from === to && one.to === from);
      if (reversed >= 0) renames.splice(reversed, 1);
      else renames.push({ restore, from, to });
    }
  }
  for (const { restore, from, to } of renames) {
    const earlier = steps.filter(({ later }) => later.includes(restore));
    const start = earlier.findLastIndex(({ changes }) =>
      changes.some((one) => one.oldPath === to && one.path === from),
    );
    // The rename can be older than every step.
    for (const step of earlier.slice(Math.max(start, 0))) {
      step.changes = step.changes.map((change) => {
        const path = change.path === from ? to : change.path;
        const oldPath = change.oldPath === from ? to : change.oldPath;
        return { ...change, path, oldPath: oldPath === path ? null : oldPath };
      });
    }
  }
}
