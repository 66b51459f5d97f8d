import { createHash } from 'node:crypto';
import type { MergedPlace, RestoreEffect } from '../../../shared/snapshots';
import type { RestoreChoices, RestoreResult } from '../../../shared/turns';
import { sourceList } from '../../../shared/words';
import { Refusal } from '../../base/refusal';
import type { RestoreRow } from '../../db';
import { listMissingOriginals, type RestoreOptions as StoreOptions, type Store } from '../../snapshots';
import { flipsOf, refNumber, restoreId, type LockedFolders } from '../../turns';
import type { LockedSession, Session } from '../session';
import type { Sessions } from '../sessions';
import { asDependents, dependentsOf } from './dependents';
import { originalsOf, planRequest } from './plan';

export interface RestoreOptions extends RestoreChoices {
  dryRun: boolean;
  force: boolean;
  previewed?: string;
  withTexts?: boolean;
  /** The ignored files that have left the main checkout during the session. */
  goneFromCheckout?: string[];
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
    if (!busy) return restoreLocked(shared, neighbours, { sessions, session }, options);
    const reason = `"${busy.row.name}" is in the middle of a turn in this folder. ${busy.howToEndTurn}`;
    return { status: 'refused', reason: `${reason} Nothing was changed.`, forceable: false };
  });
}

async function restoreLocked(
  shared: LockedFolders,
  neighbours: Session[],
  { sessions, session }: { sessions: Sessions; session: LockedSession },
  options: RestoreOptions,
): Promise<RestoreResult> {
  const { store, folder } = shared;
  const { timeline } = session;
  const { request, target, picked, ...plan } = await planRequest(sessions, session, options.request);
  let { title } = plan;
  if (request.kind === 'undo' && request.outside && target.kind === 'reverse') {
    const { sources, later } = await dependentsOf(session, target, await folder.capture());
    const { turns, outside } = asDependents(sources);
    // A turn goes only at the user's word, so one that is needed too is a conflict.
    target.later = later.filter(({ by }) => by?.kind !== 'turn' || !turns.includes(by.n));
    if (outside.length > 0) title += `, with ${sourceList(outside)}`;
  }
  const { n, ...log } = logging(store, session, async ({ places }) => ({
    request,
    missingOriginals: [
      ...(await listMissingOriginals(originalsOf(session, request, target))),
      ...(options.goneFromCheckout ?? []),
    ],
    title: title + waysOf(places, !!picked),
    picked: picked ? { ...picked, writtenByHand: writtenByHand(places) } : null,
    ...flipsOf(request, timeline.restoreRows(), timeline.totals.turnCount),
  }));
  const accepts: StoreOptions['accepts'] = (effect) => !options.previewed || options.previewed === planIdOf(effect);
  if (!options.dryRun) await shared.willWrite();
  if (!options.dryRun) await session.history.drained();
  const before = timeline.extents();
  const outcome = await folder.restore(target, { ...options, ...log, accepts, history: session.history.until(null) });

  if (outcome.status === 'refused') return outcome;
  if (outcome.status === 'conflict') {
    const { texts, ...conflict } = outcome;
    const sources =
      target.kind === 'reverse'
        ? (await dependentsOf(session, target, await folder.capture())).sources
        : (conflict.conflicts ?? []).flatMap(({ by }) => by);
    return { ...conflict, ...asDependents(sources), ...(options.withTexts && { texts }) };
  }
  const done = timeline.restores().find((logged) => logged.n === n) ?? null;
  if (done) {
    await session.history.update();
    timeline.noteExtents(n, before);
    await session.note.update();
    await Promise.all(neighbours.map((each) => each.context.events.emit('restored', each)));
    await Promise.all(shared.users.map((user) => user.refreshBaseline()));
  }
  return { ...outcome, planId: planIdOf(outcome), restore: done };
}

const writtenByHand = (places: MergedPlace[]) => places.flatMap(({ how, path }) => (how === 'written' ? path : []));

/** How conflicts were settled, for a restore's title. */
function waysOf(places: MergedPlace[], isPick: boolean): string {
  const [only, other] = new Set(places.map(({ how }) => how).filter((how) => how !== 'merged'));
  if (other || only === 'written') return ', settling its conflicts';
  if (only && isPick) return only === 'kept' ? ', keeping this session’s lines' : ', over this session’s lines';
  return only ? (only === 'kept' ? ', keeping the later work' : ', with what builds on it') : '';
}

/** Stands for what a preview lists: the files, what happens to each, and the places that were merged or settled. */
const planIdOf = ({ changes, otherChanges, places }: Pick<RestoreEffect, 'changes' | 'otherChanges' | 'places'>) =>
  createHash('sha1')
    .update(JSON.stringify(changes.map(({ status, oldPath, path }) => [status, oldPath, path])))
    .update(JSON.stringify(otherChanges))
    .update(JSON.stringify(places.map(({ path, how, diff, laterLinesLost }) => [path, how, diff, laterLinesLost])))
    .digest('hex');

/** Writes the only copy of a deleted worktree's work into the new one. Extra folders were never lost. */
export async function restoreRescued(session: LockedSession, snapshot: string): Promise<void> {
  const { store, folder } = (await session.recording()).shared;
  const title = 'Rebuilt the deleted worktree from its last snapshot';
  const log = logging(store, session, async () => ({
    request: { kind: 'rescue' },
    missingOriginals: [],
    title,
    picked: null,
    undid: [],
    redid: [],
  }));
  const options = { ...log, dryRun: false, force: true, history: session.history.until(null) };
  const outcome = await folder.main.restore({ kind: 'match', snapshot }, options);
  if (outcome.status === 'refused') throw new Refusal(outcome.reason);
}

/** Gives a new worktree the files of a snapshot. That is where its history goes on from, and so no restore of it. */
export async function fillWorktree(session: LockedSession, snapshot: string): Promise<void> {
  const { folder } = (await session.recording()).shared;
  const unlogged = { id: `${session.row.id}-fork`, onPlanned: async () => {}, onApplied: async () => {} };
  const options = { ...unlogged, dryRun: false, force: true, history: session.history.until(null) };
  const outcome = await folder.main.restore({ kind: 'match', snapshot }, options);
  if (outcome.status === 'refused') throw new Refusal(outcome.reason);
}

type LogEntry = Pick<RestoreRow, 'request' | 'title' | 'picked' | 'undid' | 'redid' | 'missingOriginals'>;

/** Enters the session's next restore in its log as it is written. */
function logging(store: Store, session: Session, describe: (effect: { places: MergedPlace[] }) => Promise<LogEntry>) {
  const { timeline } = session;
  const n = timeline.nextRestoreNumber();
  const onPlanned: StoreOptions['onPlanned'] = async ({ safety, result, changes, places }) => {
    await store.keep(timeline.sessionId, `restores/${refNumber(n)}/safety`, safety);
    await store.keep(timeline.sessionId, `restores/${refNumber(n)}/result`, result);
    const entry = await describe({ places });
    const files = changes.map(({ path }) => path);
    timeline.planRestore({ ...entry, n, at: Date.now(), afterTurn: timeline.totals.turnCount, files, safety, result });
  };
  const onApplied = async () => {
    timeline.markApplied(n);
    session.update({ latest: timeline.restoreRows().at(-1)?.result });
  };
  return { n, id: restoreId(timeline.sessionId, n), onPlanned, onApplied };
}
