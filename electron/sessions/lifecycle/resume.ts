import { existsSync } from 'node:fs';
import { holdsAgent } from '../../../shared/workspace';
import { messageOf, Refusal } from '../../base/refusal';
import {
  awaitsRescue,
  bringBack,
  bringBackGenerated,
  followLostIgnored,
  forgetRemoval,
  preservingFiles,
  repositoryOf,
  restoreBranch,
  unsaveWork,
  workBranchOf,
  refuseOrphaned,
} from '../../worktrees';
import { reconcileFolder } from '../reconcile';
import type { LockedSession, Session } from '../session';
import type { Sessions } from '../sessions';
import { reattachWorktree, rebuildFromSnapshot, rebuildWorktree } from './rebuild';

/** Starts the agent of an exited or closed session again. Its turn numbers go on, and its expiry clock stops. */
export function resumeSession(sessions: Sessions, session: Session): Promise<void> {
  return session.locked((session) => resume(sessions, session));
}

/** Brings back the agents that were running when Turnwise stopped. Returns why any stays away. */
export async function resumeSuspended(sessions: Sessions, first?: string | null): Promise<string[]> {
  const problems: string[] = [];
  const suspended = sessions.active().filter((session) => session.suspended);
  for (const session of suspended.sort((a, b) => Number(b.row.id === first) - Number(a.row.id === first))) {
    await session.locked(async (session) => {
      await reconcileFolder(session);
      if (!session.suspended || sessions.stopping) return;
      await resume(sessions, session).catch((error) => {
        session.update({ suspended: false });
        problems.push(`"${session.row.name}" was not resumed. ${messageOf(error)}`);
      });
    });
  }
  return problems;
}

/** Sets the worktree up again, and then starts an agent that a failed set-up had kept waiting. */
export function retrySetup(sessions: Sessions, session: Session): Promise<void> {
  return session.locked(async (session) => {
    const { name, ownWorktree } = session.row;
    if (!ownWorktree) throw new Refusal(`"${name}" works in your own checkout, which Turnwise does not set up.`);
    session.requireOpen();
    const waiting = session.state === 'exited' && holdsAgent(session.setup.state);
    const ready = await sessions.holdFolders(session, async (shared) => {
      if (!shared.quiet) throw new Refusal('A turn is running in this folder. Set it up once that has ended.');
      await shared.willWrite();
      const worked = await session.setup.run(session);
      // Before the first launch there is no snapshot yet, and the set-up is no part of the session's changes.
      if (session.row.first) await Promise.all(shared.users.map((user) => user.refreshBaseline()));
      return worked;
    });
    if (ready && waiting) await resume(sessions, session);
  });
}

async function resume(sessions: Sessions, session: LockedSession) {
  const { name, agent, expired } = session.row;
  if (expired) {
    const git = existsSync(session.root) && (await repositoryOf(session));
    const branch = git && (await workBranchOf(git, session));
    const instead =
      branch && (await git.tipOf(`refs/heads/${branch}`)) ? ` Start a new session with \`--base ${branch}\`.` : '';
    throw new Refusal(`"${name}" cannot be resumed, because its snapshots have expired.${instead}`);
  }
  await reconcileFolder(session);
  if (session.run?.terminal.running) {
    refuseOrphaned(session.row.cwd);
    throw new Refusal(`The agent of "${name}" is already running.`);
  }
  await session.run?.ended;
  await session.launchable(agent);

  await session.whileStarting(() => restart(sessions, session));
  if (session.run?.terminal.running) await session.context.events.emit('resumed', session);
}

async function restart(sessions: Sessions, session: LockedSession) {
  try {
    await reattachWorktree(session);
    await restoreBranch(session);
    const unfinished = !session.row.folderGone && (await awaitsRescue(session));
    const rebuilt = session.row.folderGone || unfinished;
    const lostIgnored = await followLostIgnored(session);
    if (rebuilt) await (unfinished ? rebuildFromSnapshot(session) : rebuildWorktree(session));
    // A crash may have cut a removal or a rebuild short.
    for (const warning of (await unsaveWork(session).catch(console.error)) ?? []) session.warn(warning);
    // Also into a worktree that stayed, since a crash may have cut its removal short.
    const returned = await bringBack(session);
    await sessions.assignPorts(session);
    const atRisk = session.context.configs.read(session.row.projectId).setup ? returned : [];
    const isReady = !rebuilt || (await preservingFiles(session, atRisk, 'changed', () => session.setup.run(session)));
    await bringBackGenerated(session);
    const lost = await lostIgnored();
    if (lost) session.warn(lost);
    // A later deletion of this folder must not pass for that removal.
    if (rebuilt) await forgetRemoval(session);
    if (isReady) await session.launch();
    session.update({ closedAt: null });
  } catch (error) {
    if (session.row.closedAt !== null) await session.stopWatching();
    throw error;
  }
}
