import { lstatSync, statSync } from 'node:fs';
import { rm } from 'node:fs/promises';
import path from 'node:path';
import { log } from '../../base/log';
import { Store } from '../../snapshots';
import { setPost, unseenAfterCrash } from '../../turns';
import { endSessionProcesses } from '../agent/agent-run';
import type { Core } from '../feature';
import type { LockedSession } from '../session';

/** A running engine touches its endpoint file this often, which tells the next one when it died. */
export const HEARTBEAT_MS = 3000;
/** An agent outlives its terminal by a moment. */
const LAST_WRITES_MS = 2000;

/** Settles what a crash left open: the features' work, then restores, when their store opens, and then turns. */
export async function recoverFromCrash(
  { context, sessions }: Core,
  recoverFeatures: (diedBy: number) => Promise<void>,
): Promise<void> {
  const { data, database, stores } = context;
  const timeOf = (file: string) => statSync(file, { throwIfNoEntry: false })?.mtimeMs ?? 0;
  const lastBeat = timeOf(data.endpoint);
  // A stop leaves a turn open too, if the disk is full. It removes the endpoint, and dates the identity instead.
  const diedBy = (lastBeat || timeOf(data.identity)) + HEARTBEAT_MS + LAST_WRITES_MS;
  const turns = database.turns.select({ outcome: 'running' }, ['sessionId', 'n']);
  const restores = database.restores.select({ applied: false }, ['sessionId']);
  // Agents, checks and set-ups that outlived the last engine would write into the next turn.
  const crashed = lastBeat > 0 || turns.length > 0;
  if (crashed) log`recovering from a crash, with ${turns.length} turns and ${restores.length} restores open`;
  const open = crashed ? database.sessions.select({ closedAt: null }, ['id']) : [];
  await Promise.all(open.map(({ id }) => endSessionProcesses(id, null)));
  await rm(data.scratch, { recursive: true, force: true });
  await recoverFeatures(lastBeat > 0 ? diedBy : Infinity);
  for (const { id } of database.projects.select()) {
    const isOpenInLog = restores.some(({ sessionId }) => sessions.get(sessionId).row.projectId === id);
    // The journal outlasts the log's open entry: a restore is logged as applied before it is tidied up.
    if (isOpenInLog || (await Store.hasJournalEntries(data.store(id)))) await stores.of(id).catch(console.error);
  }
  for (const { sessionId, n } of turns) {
    const session = sessions.get(sessionId);
    if (n === session.timeline.totals.turnCount)
      await session.locked((locked) => takePost(locked, n, diedBy)).catch(console.error);
    session.timeline.updateTurn(n, {
      outcome: 'interrupted',
      error: 'Turnwise stopped unexpectedly.',
      endedAt: Date.now(),
      approximate: true,
    });
  }
}

/** The folder as it is now, unless it was edited after the crash. Then the last view taken while the turn ran. */
async function takePost(session: LockedSession, n: number, diedBy: number) {
  const { shared } = await session.recording();
  try {
    const { pre, post, startedAt } = session.timeline.turn(n);
    const [seen, now] = [post ?? pre, await shared.folder.capture()];
    if (!seen) return;
    const since = await shared.store.changes(seen, now);
    const editedLater = since.some((change) => changedAt(path.resolve(session.row.cwd, change.path)) > diedBy);
    const unseen = pre ? await unseenAfterCrash(shared, pre, startedAt) : [];
    await setPost(shared.store, session.timeline, n, editedLater ? seen : now, unseen);
  } finally {
    await session.stopWatching();
  }
}

/** A deleted file last changed the nearest folder above it that is still there. */
function changedAt(file: string): number {
  try {
    return lstatSync(file).ctimeMs;
  } catch {
    return file === path.dirname(file) ? Infinity : changedAt(path.dirname(file));
  }
}
