import path from 'node:path';
import type { NewSession } from '../../shared/contract';
import type { SessionRow } from '../db/rows';
import { Refusal } from '../refusal';
import { Serial } from '../serial';
import type { SessionFolders } from '../turns/session-folders';
import type { Context } from './context';
import { newId, slug, unusedName } from './names';
import { freeRange } from './ports';
import type { Projects } from './projects';
import { folderSurprises, reconcileFolder } from './reconcile';
import { commitOf, currentBranch, existingFolder, findCheckout } from './repository';
import { Session } from './session';
import { addWorktree, deleteUnusedBranch, removeWorktree } from './worktree';

/** Where a session begins. */
interface Start {
  checkout: string;
  baseCommit: string;
  baseBranch: string | null;
}

/** What a task has settled for one of its sessions. */
interface Origin {
  id: string;
  taskId: string;
  start: Start;
}

/** Every session, open or closed, and the making of new ones. */
export class Sessions {
  readonly #sessions: Map<string, Session>;
  /** Git can trip over a worktree that another git is still making. */
  readonly #worktrees = new Serial();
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

  async create(request: NewSession, origin?: Origin): Promise<Session> {
    const { root } = this.projects.get(request.projectId);
    const row = await this.#plan(request, origin);
    const prompt = this.#firstPrompt(request);
    if (this.#stopping) throw new Refusal('Turnwise is stopping.');
    this.projects.requireListed(request.projectId);
    const taken = this.list().flatMap((other) => (other.state === 'closed' ? [] : other.row.name));
    if (!row.named) row.name = unusedName(row.name, taken);

    const session = new Session(this.context, row, root);
    session.starting = true;
    this.context.database.sessions.insert(row);
    this.#sessions.set(row.id, session);
    this.context.changes.announce();

    const branch = row.ownWorktree ? row.branch : null;
    return session.operations.run(async () => {
      try {
        if (branch) {
          const gitFolder = await this.#worktrees.run(() => addWorktree(root, row.cwd, branch, row.baseCommit));
          session.update({ gitFolder });
        }
        await this.assignPorts(session);
        if (await session.setup.run()) await session.launch(prompt);
        else if (prompt) session.queue.addOwn(prompt);
        return session;
      } catch (error) {
        await this.#abandon(session, root);
        throw error;
      } finally {
        session.starting = false;
        this.context.changes.announce();
      }
    });
  }

  async findStart(request: Pick<NewSession, 'projectId' | 'folder' | 'base'>): Promise<Start> {
    const project = this.projects.get(request.projectId);
    const { checkout, main } = await findCheckout(request.folder ?? project.root);
    if (main !== project.root) throw new Refusal(`${checkout} is not a checkout of ${project.root}.`);
    const baseCommit = await commitOf(checkout, request.base ?? 'HEAD');
    if (!baseCommit) throw new Refusal(`${project.name} has no branch, tag or commit "${request.base}".`);
    return { checkout, baseCommit, baseBranch: request.base ?? (await currentBranch(checkout)) };
  }

  /** Catches up with folders that were moved or deleted from outside. */
  async reconcile(): Promise<void> {
    for (const session of this.list()) {
      if (this.#stopping || session.operations.busy || !folderSurprises(session)) continue;
      await session.operations.run(() => reconcileFolder(session, session.root));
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

  #firstPrompt({ projectId, agent, prompt, verify }: NewSession) {
    if (!verify) return prompt;
    if (!prompt || agent === 'shell') throw new Refusal('Asking for the checks to be run takes an agent and a prompt.');
    return this.context.configs.withSelfCheck(projectId, prompt);
  }

  /** Checks all that can be checked before anything is made. */
  async #plan(request: NewSession, origin?: Origin): Promise<SessionRow> {
    const project = this.projects.get(request.projectId);
    await this.projects.requireGit();
    const agent = await this.context.agents.launchable(request.agent);
    // Asking takes a moment, which can pass while the worktree is made.
    if (agent.adapter) void this.context.agents.help(agent).catch(() => {});
    if (request.base && !request.worktree)
      throw new Refusal('A base needs a worktree: the checkout stays on its branch.');

    const { checkout, baseCommit, baseBranch } = origin?.start ?? (await this.findStart(request));
    const id = origin?.id ?? newId();
    const label = `${slug(request.name ?? request.prompt ?? '', slug(agent.id, 'agent'))}-${id.slice(0, 6)}`;
    const worktree = path.join(this.context.data.worktrees, slug(project.name, 'project'), label);
    return {
      id,
      projectId: project.id,
      name: request.name ?? agent.shortName,
      named: request.name !== undefined,
      agent: agent.id,
      args: request.args,
      addDirs: await Promise.all(request.addDirs.map(existingFolder)),
      conversation: null,
      cwd: request.worktree ? worktree : checkout,
      ownWorktree: request.worktree,
      gitFolder: null,
      branch: request.worktree ? `turnwise/${label}` : baseBranch,
      baseBranch,
      baseCommit,
      taskId: origin?.taskId ?? null,
      first: null,
      latest: null,
      createdAt: Date.now(),
      closedAt: null,
      folderGone: false,
      onlyCopy: false,
      pinned: false,
      expired: false,
      port: null,
      setup: null,
      suspended: false,
      queued: [],
    };
  }

  /** Takes back all that was made for a session whose agent never started. */
  async #abandon(session: Session, root: string) {
    const { id, cwd, branch, baseCommit, gitFolder, latest } = session.row;
    await session.stopWatching();
    this.#sessions.delete(id);
    this.context.database.sessions.delete({ id });
    await session.files.remove();
    if (latest) await (await session.store()).forget(id);
    if (!gitFolder || !branch) return;
    await removeWorktree(root, cwd);
    await deleteUnusedBranch(root, branch, baseCommit);
  }
}
