import { Refusal } from '../refusal';
import type { Context } from './context';
import { reconcileFolder } from './reconcile';
import { commitOf } from './repository';
import { restoreRescued } from './restore';
import type { Session } from './session';
import { addWorktree, removeWorktree } from './worktree';

/** Starts the agent of an exited or closed session again. Its turn numbers go on, and its expiry clock stops. */
export function resumeSession(context: Context, session: Session, root: string): Promise<void> {
  return session.operations.run(async () => {
    const { name, agent, branch, expired } = session.row;
    if (expired) {
      const instead = branch ? ` Start a new session with \`--base ${branch}\`.` : '';
      throw new Refusal(`"${name}" cannot be resumed, because its snapshots have expired.${instead}`);
    }
    await reconcileFolder(session, root);
    if (session.run?.terminal.running) throw new Refusal(`The agent of "${name}" is already running.`);
    await session.run?.ended;
    await context.agents.launchable(agent);

    session.starting = true;
    context.changes.announce();
    try {
      if (session.row.folderGone) await rebuildWorktree(session, root);
      await session.launch();
      session.update({ closedAt: null });
    } catch (error) {
      if (session.row.closedAt !== null) await session.stopWatching();
      throw error;
    } finally {
      session.starting = false;
      context.changes.announce();
    }
  });
}

async function rebuildWorktree(session: Session, root: string) {
  const { id, cwd, branch: own, baseCommit, ownWorktree, latest, onlyCopy } = session.row;
  if (!ownWorktree || !own) throw new Refusal(`The folder ${cwd} is gone. Put it back, then resume.`);
  const store = await session.store();
  const rescued = onlyCopy ? latest : null;
  // The first snapshot of the new folder would replace the only copy, so that gets a name of its own.
  if (rescued) await store.keep(id, `rescued/${rescued}`, rescued);

  // On a branch that has moved on, the snapshot would revert the newer commits.
  const head = rescued && (await commitOf(root, (await store.head(rescued)) ?? baseCommit));
  const tip = await commitOf(root, `refs/heads/${own}`);
  const branch = head && tip && head !== tip ? `${own}-rescued-${rescued.slice(0, 6)}` : own;
  await removeWorktree(root, cwd);
  const gitFolder = await addWorktree(root, cwd, branch, head || baseCommit);
  session.update({ gitFolder, branch, folderGone: false, onlyCopy: false });
  if (rescued) await restoreRescued(session, rescued);
}
