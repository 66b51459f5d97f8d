import { createHash } from 'node:crypto';
import type { FileChange, Resolutions } from '../../../shared/snapshots';
import type { RestoreRequest, RestoreResult } from '../../../shared/turns';
import { Refusal } from '../../base/refusal';
import type { RestoreRow } from '../../db';
import type { RestoreOptions as StoreOptions, Store } from '../../snapshots';
import { flipsOf, refNumber, restoreId, type LockedFolders, type Timeline } from '../../turns';
import type { LockedSession, Session } from '../session';
import type { Sessions } from '../sessions';
import { planRequest } from './plan';

export interface RestoreOptions {
  request: RestoreRequest;
  dryRun: boolean;
  force: boolean;
  resolutions: Resolutions;
  previewed?: string;
}

/** The one path by which restores write to a session's folder. */
export async function restore(
  sessions: Sessions,
  session: LockedSession,
  options: RestoreOptions,
): Promise<RestoreResult> {
  await session.store();
  if (session.state === 'closed') {
    // Nobody watched its folder, so work that was wiped since is set aside before the restore's result replaces it.
    const recording = await session.recording();
    await recording.takeBaseline().catch(console.error);
    await recording.latestWritten();
  }
  return sessions.holdFolders<RestoreResult>(session, (shared, neighbours) => {
    const busy = neighbours.find((other) => other.atWork || other.submitting);
    if (!busy) return restoreLocked(shared, neighbours, session, options);
    const reason = `"${busy.row.name}" is in the middle of a turn in this folder. Let it end, or interrupt it.`;
    return { status: 'refused', reason: `${reason} Nothing was changed.`, forceable: false };
  });
}

async function restoreLocked(
  shared: LockedFolders,
  neighbours: Session[],
  session: LockedSession,
  options: RestoreOptions,
): Promise<RestoreResult> {
  const { store, folder } = shared;
  const { timeline } = session;
  const { request, target, title, since, partial } = await planRequest(store, timeline, options.request);
  const undoEffect = flipsOf(request, timeline.restoreRows(), timeline.totals.turnCount);
  const { n, ...log } = logging(store, session, async (result) => {
    // A turn that was undone in parts counts as undone once nothing of it is left.
    const rest = partial && (await store.tryReversing(session.row.cwd, partial, result));
    const isPartial = rest && rest.changes + rest.conflicts.length > 0;
    return { request, title, ...undoEffect, undid: undoEffect.undid.filter((turn) => !isPartial || turn !== since) };
  });
  const accepts = (changes: FileChange[]) => !options.previewed || options.previewed === planIdOf(changes);
  if (!options.dryRun) await shared.interruptChecks();
  const outcome = await folder.restore(target, { ...options, ...log, accepts });

  if (outcome.status === 'refused') return outcome;
  if (outcome.status === 'conflict') {
    return { ...outcome, turns: await turnsTouching(store, timeline, since, outcome.files) };
  }
  const done = timeline.restores().find((logged) => logged.n === n) ?? null;
  if (done) {
    await Promise.all(neighbours.map((each) => each.context.events.emit('restored', each)));
    await Promise.all(shared.users.map((user) => user.refreshBaseline()));
  }
  return { ...outcome, planId: planIdOf(outcome.changes), restore: done };
}

/** Stands for what a preview lists: the files, and what happens to each. */
const planIdOf = (changes: FileChange[]) =>
  createHash('sha1')
    .update(JSON.stringify(changes.map(({ status, oldPath, path }) => [status, oldPath, path])))
    .digest('hex');

/** Writes the only copy of a deleted worktree's work into the new one. Extra folders were never lost. */
export async function restoreRescued(session: LockedSession, snapshot: string): Promise<void> {
  const { store, folder } = (await session.recording()).shared;
  const title = 'Rebuilt the deleted worktree from its last snapshot';
  const log = logging(store, session, async () => ({ request: { kind: 'rescue' }, title, undid: [], redid: [] }));
  const outcome = await folder.main.restore({ kind: 'match', snapshot }, { ...log, dryRun: false, force: true });
  if (outcome.status === 'refused') throw new Refusal(outcome.reason);
}

/** Enters the session's next restore in its log as it is written. */
function logging(
  store: Store,
  session: Session,
  describe: (result: string) => Promise<Pick<RestoreRow, 'request' | 'title' | 'undid' | 'redid'>>,
) {
  const { timeline } = session;
  const n = timeline.nextRestoreNumber();
  const onPlanned: StoreOptions['onPlanned'] = async ({ safety, result, changes }) => {
    await store.keep(timeline.sessionId, `restores/${refNumber(n)}/safety`, safety);
    await store.keep(timeline.sessionId, `restores/${refNumber(n)}/result`, result);
    const entry = await describe(result);
    const files = changes.map(({ path }) => path);
    timeline.planRestore({ ...entry, n, at: Date.now(), afterTurn: timeline.totals.turnCount, files, safety, result });
  };
  const onApplied = async () => {
    timeline.markApplied(n);
    session.update({ latest: timeline.restoreRows().at(-1)?.result });
  };
  return { n, id: restoreId(timeline.sessionId, n), onPlanned, onApplied };
}

/** The turns after `since` that changed the files, each followed back through its renames. */
export async function turnsTouching(
  store: Store,
  timeline: Timeline,
  since: number,
  files: string[],
): Promise<number[]> {
  const turns = timeline.turns().filter(({ n, undone }) => n > since && !undone);
  const names = new Set(files);
  const touching: number[] = [];
  for (const { n, pre, post, files: changed } of turns.toReversed()) {
    if (!pre || !post || !changed.some((path) => names.has(path))) continue;
    touching.unshift(n);
    for (const { path, oldPath } of await store.changes(pre, post)) if (oldPath && names.has(path)) names.add(oldPath);
  }
  return touching;
}
