import type { NewSession } from '../../shared/contract';
import type { Caller } from '../../shared/environment';
import { messageOf, Refusal } from '../base/refusal';
import { Serial } from '../base/serial';
import type { SessionFolders } from '../turns/session-folders';
import type { Context } from './context';
import { repositoryOf } from '../worktrees/last-work';
import { unusedName } from '../base/names';
import { planSession, type Origin } from './lifecycle/plan';
import { freeRange } from './ports';
import type { Projects } from '../projects/projects';
import { newPrompt } from './agent/prompt-queue';
import { needsReconciling, reconcileFolder } from './reconcile';
import { requireProjectFolder } from '../projects/repository';
import { Session } from './session';
import { addWorktree, deleteUnusedBranch, removeWorktree } from '../worktrees/worktree';

/** Every session, open or closed, and the making of new ones. */
export class Sessions {
  readonly #sessions: Map<string, Session>;
  /** By project, since git can trip over a worktree that another git is still making. */
  readonly #worktrees = new Map<string, Serial>();
  readonly #ports = new Serial();
  #stopping = false;

  constructor(
    private readonly context: Context,
    private readonly projects: Projects,
  ) {
    this.#sessions = new Map(
      context.database.sessions
        .select()
        .map((row) => [row.id, new Session(context, row, projects.get(row.projectId).root)]),
    );
  }

  get stopping(): boolean {
    return this.#stopping;
  }

  list(): Session[] {
    return [...this.#sessions.values()];
  }

  get(id: string): Session {
    const session = this.#sessions.get(id);
    if (!session) throw new Refusal('There is no such session.');
    return session;
  }

  async create(request: NewSession, caller: Caller | null, origin?: Origin): Promise<Session> {
    const { root } = this.projects.get(request.projectId);
    requireProjectFolder(root);
    const row = await planSession(this.context, this.projects, request, caller, origin);
    const text = this.#firstPrompt(request);
    // Stored with the session, so that a crash during a long set-up keeps it.
    const prompt = text ? newPrompt(text) : undefined;
    if (prompt) row.queued = [prompt];
    if (this.#stopping) throw new Refusal('Turnwise is stopping.');
    this.projects.requireListed(request.projectId);
    const taken = this.list().flatMap((other) => (other.state === 'closed' ? [] : other.row.name));
    if (!row.named) row.name = unusedName(row.name, taken);

    this.context.environments.created(row, caller, request.folder);
    const session = new Session(this.context, row, root);
    session.starting = true;
    this.context.database.sessions.insert(row);
    this.#sessions.set(row.id, session);
    this.context.changes.announce();

    const branch = row.ownWorktree ? row.branch : null;
    return session.operations.run(async () => {
      try {
        if (branch) session.update({ gitFolder: await this.#addWorktree(session, branch) });
        await this.assignPorts(session);
        if (await session.setup.run()) await session.launch(prompt?.id);
        return session;
      } catch (error) {
        if (this.#mayHoldWork(session, prompt?.id))
          session.update({ setup: { status: 'failed', text: messageOf(error) } });
        else await this.#abandon(session);
        throw error;
      } finally {
        session.starting = false;
        this.context.changes.announce();
      }
    });
  }

  /** Catches up with folders that were moved or deleted from outside. */
  async reconcile(): Promise<void> {
    for (const session of this.list()) {
      try {
        if (this.#stopping || session.operations.busy || !needsReconciling(session)) continue;
        await session.operations.run(() => reconcileFolder(session));
      } catch (error) {
        // One session's folder must not keep the others from being listed.
        console.error(error);
      }
    }
  }

  /**
   * Runs `act` under the lock of the session's folders, once it is known whether a prompt on its way starts a turn.
   * `act` also gets every session that works there. Call it from within the session's `operations`.
   */
  async holdFolders<T>(
    session: Session,
    act: (shared: SessionFolders, neighbours: Session[]) => T | Promise<T>,
  ): Promise<T> {
    const { shared } = await session.recording();
    const neighbours = () => this.list().filter((other) => other.worksIn(shared));
    try {
      await this.context.changes.until(() => neighbours().every((other) => other.atWork || !other.submitting));
      return await shared.lock.run(() => act(shared, neighbours()));
    } finally {
      if (session.state === 'closed') await session.stopWatching();
    }
  }

  /** Gives the session a range of ports, unless it has one that no other open session has. */
  assignPorts(session: Session): Promise<void> {
    return this.#ports.run(async () => {
      const others = this.list().filter((other) => other !== session && other.state !== 'closed');
      const taken = new Set(others.map(({ row }) => row.port));
      if (session.row.port === null || taken.has(session.row.port)) session.update({ port: await freeRange(taken) });
    });
  }

  /** Ends every agent, and closes no session. */
  async stop(): Promise<void> {
    this.#stopping = true;
    await Promise.all(this.list().map(({ setup }) => setup.cancel()));
    const stopping = this.list().map((session) =>
      session.operations.run(async () => {
        if (session.run || session.atWork) await session.halt('Turnwise was stopped.');
        await session.shell.end();
        await session.stopWatching();
      }),
    );
    for (const result of await Promise.allSettled(stopping)) if ('reason' in result) console.error(result.reason);
  }

  #addWorktree(session: Session, branch: string) {
    const { projectId, cwd: folder, baseCommit: start } = session.row;
    const queue = this.#worktrees.get(projectId) ?? new Serial();
    this.#worktrees.set(projectId, queue);
    return session.setup.cancellable((signal) =>
      queue.run(async () => addWorktree(await repositoryOf(session), { folder, branch, start, signal })),
    );
  }

  #firstPrompt({ projectId, agent, prompt, verify }: NewSession) {
    if (!verify) return prompt;
    if (!prompt || agent === 'shell') throw new Refusal('Asking for the checks to be run takes an agent and a prompt.');
    return this.context.configs.withSelfCheck(projectId, prompt);
  }

  /** The caller still has the first prompt, but nothing that the user did while the session was starting. */
  #mayHoldWork({ row, shell }: Session, firstPrompt: string | undefined) {
    const drafts = this.context.database.fileDrafts.select({ sessionId: row.id }, ['path']);
    return !!row.setup || !!shell.state || drafts.length > 0 || row.queued.some(({ id }) => id !== firstPrompt);
  }

  /** Takes back all that was made for a session whose agent never started. */
  async #abandon(session: Session) {
    const { id, cwd, branch, baseCommit, gitFolder, latest } = session.row;
    const git = await repositoryOf(session);
    await session.stopWatching();
    this.#sessions.delete(id);
    this.context.environments.closed(id);
    this.context.database.sessions.delete({ id });
    await session.files.remove();
    if (latest) await (await session.store()).forget(id);
    if (!gitFolder || !branch) return;
    await removeWorktree(git, cwd);
    await deleteUnusedBranch(git, branch, baseCommit);
  }
}
