import type { RestoreRequest, RestoreResult, Turn } from '../../shared/turns';
import type { Changes } from '../changes';
import { Refusal } from '../refusal';
import type { RestoreTarget } from '../snapshots/folder';
import type { Store } from '../snapshots/store';
import type { SharedFolder } from '../turns/shared-folder';
import type { Timeline } from '../turns/timeline';
import { refNumber } from '../turns/turn-snapshots';
import { flipsOf } from '../turns/undone';
import type { Session } from './session';
import type { Sessions } from './sessions';
import { restoreId } from './stores';

export interface RestoreOptions {
  request: RestoreRequest;
  dryRun: boolean;
  force: boolean;
}

interface Plan {
  request: RestoreRequest;
  target: RestoreTarget;
  title: string;
  /** Turns after this one can be the cause of a conflict. */
  since: number;
  /** It takes out part of a turn, which therefore does not count as undone. */
  partial?: boolean;
}

/** The one path by which undo, back and oops write to a session's folder. */
export function restore(
  sessions: Sessions,
  changes: Changes,
  session: Session,
  options: RestoreOptions,
): Promise<RestoreResult> {
  const neighbours = () => sessions.list().filter(({ row }) => row.cwd === session.row.cwd);
  return session.operations.run(async () => {
    await session.store();
    const { shared } = await session.recording();
    try {
      await changes.until(() => neighbours().every((other) => other.atWork || !other.submitting));
      return await shared.lock.run(async () => {
        const busy = neighbours().find((other) => other.atWork || other.submitting);
        if (!busy) return restoreLocked(shared, session.timeline, options);
        const reason = `"${busy.row.name}" is in the middle of a turn in this folder. Let it end, or interrupt it.`;
        return { status: 'refused', reason: `${reason} Nothing was changed.`, forceable: false };
      });
    } finally {
      if (session.state === 'closed') await session.stopWatching();
    }
  });
}

async function restoreLocked(
  shared: SharedFolder,
  timeline: Timeline,
  options: RestoreOptions,
): Promise<RestoreResult> {
  const { store, folder } = shared;
  const { request, target, title, since, partial } = await plan(store, timeline, options.request);
  const n = timeline.nextRestoreNumber();
  const { turnCount } = timeline.totals;

  const outcome = await folder.restore(target, {
    id: restoreId(timeline.sessionId, n),
    dryRun: options.dryRun,
    force: options.force,
    async onPlanned({ safety, result, changes }) {
      await store.keep(timeline.sessionId, `restores/${refNumber(n)}/safety`, safety);
      await store.keep(timeline.sessionId, `restores/${refNumber(n)}/result`, result);
      const flips = partial ? { undid: [], redid: [] } : flipsOf(request, timeline.restoreRows(), turnCount);
      const files = changes.map(({ path }) => path);
      timeline.planRestore({
        n,
        request,
        title,
        at: Date.now(),
        afterTurn: turnCount,
        files,
        safety,
        result,
        ...flips,
      });
    },
    onApplied: async () => timeline.markApplied(n),
  });

  if (outcome.status === 'refused') return outcome;
  if (outcome.status === 'conflict') {
    const later = timeline.turns().filter((turn) => turn.n > since && !turn.undone);
    return { ...outcome, turns: await turnsTouching(store, later, outcome.files) };
  }
  const done = timeline.restores().find((logged) => logged.n === n) ?? null;
  if (done) await Promise.all([...shared.users].map((user) => user.refreshBaseline()));
  return { ...outcome, restore: done };
}

async function plan(store: Store, timeline: Timeline, request: RestoreRequest): Promise<Plan> {
  if (request.kind === 'oops') {
    const log = timeline.restoreRows();
    const last = request.restore ? log.find(({ n }) => n === request.restore) : log.at(-1);
    if (!last) throw new Refusal(`There is no restore ${request.restore ?? 'to reverse'} in this session.`);
    return {
      request: { kind: 'oops', restore: last.n },
      target: { kind: 'reverse', pre: last.safety, post: last.result },
      title: last.request.kind === 'oops' ? `Reversed restore ${last.n}` : `Reversed “${last.title}”`,
      since: last.afterTurn,
    };
  }

  const since = request.turn;
  const { pre, post } = snapshotsOf(timeline.turn(request.turn));
  if (request.kind === 'back') {
    const title = `Went back to ${request.before ? 'before' : 'the end of'} turn ${since}`;
    return { request, target: { kind: 'match', snapshot: request.before ? pre : post }, title, since };
  }
  if (!request.file) return { request, target: { kind: 'reverse', pre, post }, title: `Undid turn ${since}`, since };

  const changes = await store.changes(pre, post);
  const file = changes.find(({ path, oldPath }) => path === request.file || oldPath === request.file)?.path;
  if (!file) throw new Refusal(`Turn ${since} did not change ${request.file}.`);
  const title = `Undid ${file} from turn ${since}`;
  return { request, target: { kind: 'reverse', pre, post, file }, title, since, partial: changes.length > 1 };
}

export function snapshotsOf({ n, pre, post, outcome }: Turn): { pre: string; post: string } {
  if (pre && (post || outcome === 'running')) return { pre, post: post ?? pre };
  throw new Refusal(`Turn ${n} has no snapshots${outcome === 'running' ? ' yet' : ', because taking them failed'}.`);
}

/** Goes from the newest turn to the oldest, to follow each file back through its renames. */
async function turnsTouching(store: Store, turns: Turn[], files: string[]): Promise<number[]> {
  const names = new Set(files);
  const touching: number[] = [];
  for (const { n, pre, post, files: changed } of turns.toReversed()) {
    if (!pre || !post || !changed.some((path) => names.has(path))) continue;
    touching.unshift(n);
    for (const { path, oldPath } of await store.changes(pre, post)) if (oldPath && names.has(path)) names.add(oldPath);
  }
  return touching;
}
