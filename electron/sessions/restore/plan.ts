import type { RestoreRequest, Turn } from '../../../shared/turns';
import { inSentence, turnList } from '../../../shared/words';
import { Refusal } from '../../base/refusal';
import type { RestoreTarget, SnapshotRange, Store } from '../../snapshots';
import type { Timeline } from '../../turns';

interface Plan {
  request: RestoreRequest;
  target: RestoreTarget;
  title: string;
  /** Turns after this one can be the cause of a conflict. */
  since: number;
  /** The turn of which it takes out only a part. */
  partial?: SnapshotRange;
}

/** Says in snapshots what the user has asked for in turns. */
export async function planRequest(store: Store, timeline: Timeline, request: RestoreRequest): Promise<Plan> {
  if (request.kind === 'oops') {
    const log = timeline.restoreRows();
    const last = request.restore ? log.find(({ n }) => n === request.restore) : log.at(-1);
    if (!last) throw new Refusal(`There is no restore ${request.restore ?? 'to reverse'} in this session.`);
    return {
      request: { kind: 'oops', restore: last.n },
      target: { kind: 'oops', pre: last.safety, post: last.result },
      title: last.request.kind === 'oops' ? `Reversed restore ${last.n}` : `Reversed “${last.title}”`,
      since: last.afterTurn,
    };
  }

  const since = request.turn;
  const span = snapshotsOf(timeline.turn(since));
  if (request.kind === 'undo') return planUndo(store, timeline, request, span);
  if (request.kind === 'redo')
    return { request, target: { kind: 'replay', ...span }, title: `Put turn ${since} back`, since };
  const title = `Went back to ${request.before ? 'before' : 'the end of'} turn ${since}`;
  const crossed = timeline.turns().filter(({ n }) => n > since || (n === since && request.before));
  const history = { gone: crossed.flatMap(goneIn), between: [...new Set(crossed.flatMap(({ pre }) => pre ?? []))] };
  return {
    request,
    target: { kind: 'match', snapshot: request.before ? span.pre : span.post, ...history },
    title,
    since,
  };
}

async function planUndo(
  store: Store,
  timeline: Timeline,
  request: RestoreRequest & { kind: 'undo' },
  span: SnapshotRange,
): Promise<Plan> {
  const { turn: since, hunk } = request;
  const also = [...new Set(request.also)].sort((a, b) => a - b);
  if (also.some((n) => n <= since)) throw new Refusal(`Only turns after turn ${since} can be undone with it.`);
  const spanOf = (n: number) => ({ ...snapshotsOf(timeline.turn(n)), gone: goneIn(timeline.turn(n)) });
  const target = { kind: 'reverse', ...spanOf(since), later: also.map(spanOf) } as const;
  if (!request.file) {
    if (hunk) throw new Refusal('A hunk needs its file.');
    return { request, target, title: `Undid ${turnList([since, ...also])}`, since };
  }

  const changes = await store.changes(span.pre, span.post);
  const change =
    changes.find(({ path }) => path === request.file) ?? changes.find(({ oldPath }) => oldPath === request.file);
  if (!change) throw new Refusal(`Turn ${since} did not change ${request.file}.`);
  const what = `${hunk ? 'a hunk of ' : ''}${inSentence(change.path)} from turn ${since}`;
  return {
    request,
    target: { ...target, file: change.path, hunk },
    title: `Undid ${what}${also.length > 0 ? `, and ${turnList(also)}` : ''}`,
    since,
    partial: span,
  };
}

export const goneIn = ({ notCovered }: Turn) =>
  notCovered.flatMap(({ path, reason }) => (reason === 'deleted' ? path : []));

export function snapshotsOf({ n, pre, post, outcome }: Turn): SnapshotRange {
  if (pre && (post || outcome === 'running')) return { pre, post: post ?? pre };
  throw new Refusal(`Turn ${n} has no snapshots${outcome === 'running' ? ' yet' : ', because taking them failed'}.`);
}
