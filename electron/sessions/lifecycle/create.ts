import type { NewSession } from '../../../shared/new-session';
import type { Caller } from '../../../shared/environment';
import { unusedName } from '../../base/names';
import { messageOf, Refusal } from '../../base/refusal';
import { Serial } from '../../base/serial';
import { requireProjectFolder } from '../../projects';
import { addWorktree, copyChanges, deleteBranch, freeBranch, removeWorktree, repositoryOf } from '../../worktrees';
import { newPrompt, withAdditions } from '../agent/prompt-queue';
import { hasMadeBranch } from '../branch';
import type { Core } from '../feature';
import type { LockedSession, Session } from '../session';
import type { Sessions } from '../sessions';
import { workingFolder } from '../working-folder';
import { planSession, type Origin } from './plan';

/** By project, since git can trip over a worktree that another git is still making. */
const worktreeQueues = new Map<string, Serial>();

export async function createSession(
  { context, projects, sessions }: Core,
  request: NewSession,
  caller: Caller | null,
  origin?: Origin,
): Promise<Session> {
  requireProjectFolder(projects.get(request.projectId).root);
  const plan = await planSession(context, projects, request, caller, origin);
  const { row, checkout, mainLoad, promptAdditions, onCreated, preparations } = plan;
  // Stored with the session, so that a crash during a long set-up keeps it.
  const prompt = request.prompt ? newPrompt(...withAdditions(request.prompt, promptAdditions)) : undefined;
  if (prompt) row.queued = [{ ...prompt, paused: request.draft ? 'draft' : null }];
  if (sessions.stopping) throw new Refusal('Turnwise is stopping.');
  projects.requireListed(request.projectId);
  const taken = sessions.active().flatMap((other) => (other.state === 'closed' ? [] : other.row.name));
  if (!row.named) row.name = unusedName(row.name, taken);

  context.environments.created(row, caller, request.folder);
  const created = sessions.add(row);
  for (const listener of onCreated) listener(created);
  const branch = row.ownWorktree ? row.branch : null;
  const start = async (session: LockedSession) => {
    try {
      if (branch) {
        session.setup.prepare(mainLoad);
        const { gitFolder, warnings } = await makeWorktree(session, branch, !!(request.branch ?? request.pr));
        session.update({ gitFolder });
        for (const text of warnings) session.warn(text);
      }
      if (branch && request.withChanges) await takeChangesAlong(session, checkout);
      for (const prepare of preparations) await prepare(session);
      if (row.startIn && workingFolder(row) === row.cwd)
        session.warn(`${row.startIn} is in no commit, so the session starts at the top.`);
      const { problem } = context.settings;
      if (problem) session.warn(`This session started without your present settings. ${problem}`);
      await sessions.assignPorts(session);
      if (await session.setup.run(session, caller === null))
        await session.launch(request.draft ? undefined : prompt?.id);
    } catch (error) {
      if (mayHoldWork(session, prompt?.id)) session.update({ setup: { status: 'failed', text: messageOf(error) } });
      else await abandon(sessions, session, row.baseCommit);
      throw error;
    }
  };
  await created.locked((session) => session.whileStarting(() => start(session)));
  return created;
}

/** A name that the user chose is `exact`, and any other gives way to the branches that are there. */
function makeWorktree(session: Session, wanted: string, exact: boolean) {
  const { id, projectId, cwd: folder, baseCommit: start } = session.row;
  const queue = worktreeQueues.get(projectId) ?? new Serial();
  worktreeQueues.set(projectId, queue);
  return session.setup.cancellable((signal) =>
    queue.run(async () => {
      const git = await repositoryOf(session);
      const others = session.context.database.sessions.select({ projectId, ownWorktree: true }, [
        'id',
        'branch',
        'first',
      ]);
      const reserved = others.flatMap((other) => (other.id !== id && other.first && other.branch) || []);
      const branch = exact ? wanted : await freeBranch(git, wanted, reserved);
      session.update({ branch });
      return addWorktree(git, { folder, branch, start, signal }, (writing) =>
        session.context.stores.expectWorktree(session.row, session.root, writing),
      );
    }),
  );
}

/** After a first snapshot, so that they count as the session's own work, and are kept as carefully. */
async function takeChangesAlong(session: LockedSession, checkout: string) {
  await (await session.recording()).takeBaseline();
  for (const text of await copyChanges(await repositoryOf(session, checkout), session.row.cwd)) session.warn(text);
}

/** The caller still has the first prompt, but nothing that the user did while the session was starting. */
const mayHoldWork = ({ row, beside, used, run }: Session, firstPromptId: string | undefined) =>
  !!row.setup ||
  beside.states.length > 0 ||
  used ||
  !!run?.keyboard.lastKeyAt ||
  row.queued.some(({ id }) => id !== firstPromptId);

/** Takes back all that was made for a session whose agent never started. */
async function abandon(sessions: Sessions, session: LockedSession, start: string) {
  const { id, cwd, branch, gitFolder, first } = session.row;
  const git = await repositoryOf(session);
  await session.setup.cancel();
  await session.stopWatching();
  await session.context.stores.releaseUnused();
  sessions.delete(session);
  session.context.environments.closed(id);
  await session.files.remove();
  if (first) await (await session.store()).forget(id);
  if (!gitFolder || !branch) return;
  await removeWorktree(git, cwd);
  if (hasMadeBranch(session.row)) await deleteBranch(git, branch, start);
}
