// Snapshots go on while a folder is being deleted. Once it is gone, those that saw only a part of it are taken back.
import { isDeepStrictEqual } from 'node:util';
import type { FileVersion } from '../../shared/snapshots';
import { ancestorsOf, type BytePath } from '../base/byte-paths';
import type { Store } from '../snapshots';
import { fitsRecursiveDelete, readListings, type Listings } from './deletion-order';
import { notCommitted, noteLateWrites } from './last-work';
import type { WorktreeOwner } from './owner';
import { setAsideVersions } from './set-aside';

const RECORD = 'deletions.json';
/** Snapshots of one command are no further apart. */
const BURST_MS = 3000;
/** A deletion that is older than this when the folder goes was made on purpose, unless its order says otherwise. */
const DOUBT_MS = 10 * 60 * 1000;
/** A file that is written again within this time may be a server's log. */
const BUSY_MS = 60_000;
/** Each step on record keeps a snapshot from being collected. */
const MOST_ACCEPTED = 100;

/** From one last snapshot to the next, in which files were deleted. */
interface DeletionStep {
  from: string;
  to: string;
  at: number;
  turnCount: number;
  inTurn: boolean;
  recursive: ReturnType<typeof fitsRecursiveDelete>;
  /** Numbers the ref that keeps `from`. */
  slot?: number;
  /** Work followed, so it is taken back only along with later steps. Its files are set aside if the folder goes soon. */
  accepted?: boolean;
}

/** From before the steps that are on record. */
const listings = new WeakMap<WorktreeOwner, Listings>();

const lastWrites = new WeakMap<WorktreeOwner, Map<BytePath, number>>();

/** Notes these writes, and counts those to files that were not being written anyway. */
function countNewWrites(session: WorktreeOwner, written: BytePath[], now: number): number {
  const busy = new Map([...(lastWrites.get(session) ?? [])].filter(([, at]) => now - at < BUSY_MS));
  const count = written.filter((path) => !busy.has(path)).length;
  for (const path of written) busy.set(path, now);
  lastWrites.set(session, busy);
  return count;
}

const stepsOf = async ({ files }: WorktreeOwner) => (await files.readJson<DeletionStep[]>(RECORD)) ?? [];

/** Call it before `to` replaces the last snapshot. */
export async function noteDeletions(session: WorktreeOwner, to: string): Promise<void> {
  const { id, cwd, latest: from } = session.row;
  const earlier = await stepsOf(session);
  let steps = earlier;
  if (from && from !== to) {
    const when = { at: Date.now(), turnCount: session.timeline.totals.turnCount, inTurn: !!session.watching?.midTurn };
    const store = await session.store();
    const { edits, position } = await store.edits(from, to);
    const deleted = [...edits.values()].filter(({ after }) => !after).map(({ path }) => path);
    const recursive = deleted.length > 0 ? fitsRecursiveDelete(cwd, listings.get(session) ?? new Map(), deleted) : 'no';
    const committed = !!position.head && position.head !== (await store.head(from));
    const written = [...edits.values()].filter(({ after }) => after).map(({ path }) => path);
    const newWrites = countNewWrites(session, written, when.at);
    const isOverdue = steps.some((step) => !step.accepted && when.at - step.at > DOUBT_MS);
    // Whoever goes on working in the folder has accepted what is missing. A server's log may go on in any case.
    const underWay =
      recursive === 'yes' || steps.some((step) => step.recursive === 'yes' && when.at - step.at < DOUBT_MS);
    const accepted = !underWay && (committed || (isOverdue ? written.length : newWrites) > deleted.length);
    if (deleted.length > 0) {
      const taken = new Set(steps.map(({ slot }, index) => slot ?? index));
      let slot = 0;
      while (taken.has(slot)) slot++;
      await store.keep(id, `deletions/${slot}`, from);
      steps = [...steps, { ...when, from, to, recursive, slot }];
    }
    if (accepted) {
      const recent = steps.filter(({ at }) => when.at - at < DOUBT_MS).slice(-MOST_ACCEPTED);
      steps = recent.map((step) => ({ ...step, accepted }));
    }
  }
  if (!isDeepStrictEqual(steps, earlier)) await session.files.write(RECORD, JSON.stringify(steps));
  // A delete that may be under way goes by the listing from its start, which lacks a log that began later.
  const isOver = ({ accepted, recursive, at }: DeletionStep) =>
    accepted && (recursive === 'no' || Date.now() - at > DOUBT_MS);
  if (steps.every(isOver) || !listings.has(session)) listings.set(session, readListings(cwd));
}

/** Whether a recursive delete has taken some of the folder's files. */
export const isHalfDeleted = ({ files }: WorktreeOwner) => !!files.readNow(RECORD)?.includes('"recursive":"yes"');

/** The steps on record are no part of a deletion of the folder that is there now. */
export async function forgetDeletions(session: WorktreeOwner): Promise<void> {
  listings.delete(session);
  if ((await stepsOf(session)).length > 0) await session.files.write(RECORD, '[]');
}

/** For a folder that has gone: makes the last snapshot the one from before its deletion began. */
export async function rewindDeletion(session: WorktreeOwner): Promise<void> {
  const { id, latest } = session.row;
  const steps = await stepsOf(session);
  if (!latest || steps.length === 0) return;
  const store = await session.store();
  const { turnCount } = session.timeline.totals;
  const start = await startOfDeletion(store, steps, turnCount);
  const whole = steps[start]?.from;
  if (whole) {
    await store.keep(id, `rescued/${latest}`, latest);
    const later = [...steps.slice(start).map(({ from }) => from), latest];
    await noteLateWrites(session, { snapshot: whole, files: [...(await versionsIn(store, later, 'after'))] });
    await store.keep(id, 'latest', whole);
    session.update({ latest: whole });
  }

  // The guess that the earlier deletions were on purpose must lose nothing.
  const doubtful = steps.slice(0, start).filter(({ accepted, at }) => !accepted || Date.now() - at < DOUBT_MS);
  const files = await versionsIn(store, [...doubtful.map(({ from }) => from), whole ?? latest], 'before');
  const moved = new Set([...(await store.layout(whole ?? latest)).files.values()].map(({ blob }) => blob));
  const edits = [...files]
    .filter(([, { blob }]) => !moved.has(blob))
    .map(([path, after]) => ({ path, before: null, after }));
  await setAsideVersions(session, await notCommitted(session, { store, edits, attributes: new Map() }));
  await forgetDeletions(session);
}

const isInDoubt = (step: DeletionStep, turnCount: number) =>
  !step.accepted && step.turnCount === turnCount && Date.now() - step.at < DOUBT_MS;

/** Along a row of snapshots, the files as they were last written (`after`), or as they were when deleted (`before`). */
async function versionsIn(store: Store, snapshots: string[], side: 'before' | 'after') {
  const files = new Map<BytePath, FileVersion>();
  for (const [index, to] of snapshots.slice(1).entries()) {
    for (const [path, { before, after }] of (await store.edits(snapshots[index]!, to)).edits) {
      const version = side === 'after' ? after : !after && before;
      if (version) files.set(path, version);
    }
  }
  return files;
}

/** The first step that belongs to the deletion of the folder, or the number of steps. */
async function startOfDeletion(store: Store, steps: DeletionStep[], turnCount: number) {
  let start = steps.findIndex(({ recursive }) => recursive === 'yes');
  if (start < 0) start = steps.length;
  else while (steps[start - 1]?.recursive === 'maybe' && steps[start]!.at - steps[start - 1]!.at < DOUBT_MS) start--;

  // Other programs delete in other orders, and give themselves away only by how much they take.
  for (let first = 0, last = 0; first < start; first = ++last) {
    const continues = (step: DeletionStep, next: DeletionStep) =>
      step.inTurn === next.inTurn && step.turnCount === next.turnCount && next.at - step.at < BURST_MS;
    while (last + 1 < start && continues(steps[last]!, steps[last + 1]!)) last++;
    const end = steps[last + 1]?.from ?? steps[last]!.to;
    if (isInDoubt(steps[last]!, turnCount) && (await isSweeping(store, steps[first]!.from, end))) return first;
  }
  return start;
}

/** Whether a quarter of all files went, as three or more separate files or folders, and not by being moved. */
async function isSweeping(store: Store, from: string, to: string) {
  const [before, after] = await Promise.all([store.layout(from), store.layout(to)]);
  const edits = [...(await store.edits(from, to)).edits.values()];
  const written = new Set(edits.map((edit) => edit.after?.blob));
  const deleted = edits.filter((edit) => !edit.after && !written.has(edit.before?.blob)).map(({ path }) => path);
  const remaining = new Set([...after.files.keys()].flatMap(ancestorsOf));
  const tops = new Set(deleted.map((file) => ancestorsOf(file).find((folder) => !remaining.has(folder)) ?? file));
  return tops.size >= 3 && deleted.length * 4 >= before.files.size;
}
