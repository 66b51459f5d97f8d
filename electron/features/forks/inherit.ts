import { NOT_COVERED_REASONS } from '../../../shared/snapshots';
import { listSome } from '../../../shared/words';
import { fillWorktree, originOf, type LockedSession } from '../../sessions';
import { refNumber } from '../../turns';
import { inheritIncoming, restoreSubmodules } from '../../worktrees';
import { incomingBefore, type Cut } from './cut';
import { inheritLog } from './inherit-log';

/** Gives a new worktree the files of a cut, and its session the history. Its own refs outlive the parent's expiry. */
export async function inheritFiles(fork: LockedSession, cut: Cut): Promise<void> {
  const { parent, snapshot, turns, restores } = cut;
  const { first, baseCommit, startedOnBranch } = parent.row;
  const names = [
    ['first', first],
    ['forked', snapshot],
    ...turns.flatMap((turn) => (['pre', 'post'] as const).map((end) => [`${refNumber(turn.n)}/${end}`, turn[end]])),
    ...restores.flatMap((one) =>
      (['safety', 'result'] as const).map((end) => [`restores/${refNumber(one.n)}/${end}`, one[end]]),
    ),
  ];
  const store = await parent.locked(async (parent) => {
    const store = await parent.store();
    fork.beginWith({ first, baseCommit, startedOnBranch });
    for (const [name, id] of names) if (name && id) await store.keep(fork.row.id, name, id);
    await inheritIncoming(fork, await incomingBefore(cut));
    return store;
  });
  await inheritLog(fork, cut);
  for (const warning of await restoreSubmodules(parent, await fork.git(), snapshot)) fork.warn(warning);
  await fillWorktree(fork, snapshot);
  const missing = (await store.notCovered(snapshot)).map(
    ({ path, reason }) => `${path} (${NOT_COVERED_REASONS[reason]})`,
  );
  if (missing.length > 0) fork.warn(`No snapshot holds these, so the fork may lack them: ${listSome(missing, 5)}.`);
}

/** `hasConversation` says that the agent remembers these turns itself, and so may still need to hear of a restore. */
export async function inheritTurns(fork: LockedSession, cut: Cut, hasConversation: boolean): Promise<void> {
  const { database, events } = fork.context;
  const [sessionId, { parent, turns, restores }] = [fork.row.id, cut];
  database.inTransaction(() => {
    for (const turn of turns) {
      const bookmark = parent.row.agent === fork.row.agent ? turn.bookmark : null;
      const own = { sessionId, presence: null, bookmark, inheritedFrom: originOf(parent, turn.n) };
      database.turns.insert({ ...turn, ...own });
    }
    for (const restore of restores)
      database.restores.insert({
        ...restore,
        sessionId,
        missingOriginals: [],
        told: !hasConversation || (restore.told && restore.afterTurn < turns.length),
      });
  });
  fork.timeline.reload();
  await events.emit('turnsCopied', fork, parent, turns.length);
  await (await fork.recording()).takeBaseline();
}
