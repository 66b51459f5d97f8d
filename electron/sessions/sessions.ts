import { Refusal } from '../base/refusal';
import { Serial } from '../base/serial';
import type { SessionRow } from '../db';
import type { Projects } from '../projects';
import type { LockedFolders } from '../turns';
import type { Context } from './context';
import { freeRange } from './ports';
import { mayNeedReconciling, needsReconciling, reconcileFolder } from './reconcile';
import { Session, type LockedSession } from './session';

/** Every session. A closed one stays in the database, and is loaded only while something uses it. */
export class Sessions {
  readonly #active = new Set<Session>();
  /** Weak, so that there is never more than one `Session`, and so one lock, for an id. */
  readonly #loaded = new Map<string, WeakRef<Session>>();
  readonly #unloaded = new FinalizationRegistry<string>((id) => {
    if (!this.#loaded.get(id)?.deref()) this.#loaded.delete(id);
  });
  readonly #ports = new Serial();
  #stopping = false;

  constructor(
    private readonly context: Context,
    private readonly projects: Projects,
  ) {
    for (const row of context.database.sessions.select({ closedAt: null })) this.#active.add(this.#load(row));
    context.changes.listen((change) => {
      if (!(change instanceof Session)) return;
      if (this.#loaded.has(change.row.id) && isActive(change)) this.#active.add(change);
      else this.#active.delete(change);
    });
  }

  get stopping(): boolean {
    return this.#stopping;
  }

  /** The open sessions, and the few closed ones that are in use, oldest first. */
  active(): Session[] {
    return [...this.#active].sort((a, b) => a.row.createdAt - b.row.createdAt);
  }

  /** Loads every session that matches, closed ones too, so it is for what the user asks for now and then. */
  where(match: Partial<SessionRow> = {}, test: (row: SessionRow) => boolean = () => true): Session[] {
    return this.context.database.sessions
      .select(match)
      .filter(test)
      .map((row) => this.#load(row));
  }

  find(id: string): Session | undefined {
    return this.#loaded.get(id)?.deref() ?? this.where({ id })[0];
  }

  get(id: string): Session {
    const session = this.find(id);
    if (!session) throw new Refusal('There is no such session.');
    return session;
  }

  add(row: SessionRow): Session {
    this.context.database.sessions.insert(row);
    const session = this.#load(row);
    this.#active.add(session);
    return session;
  }

  delete(session: LockedSession): void {
    this.context.database.sessions.delete({ id: session.row.id });
    this.#loaded.delete(session.row.id);
    this.context.launches.delete(session.row.id);
    session.announce();
  }

  /** Calls `listener` with each session that may have changed. Returns what ends that. */
  onChange(listener: (session: Session) => void): () => void {
    return this.context.changes.listen((change) => {
      if (change instanceof Session) listener(change);
      else if (change === 'workspace') this.active().forEach((session) => listener(session));
    });
  }

  /** Catches up with folders that were moved or deleted from outside, and with their branches. */
  async reconcile(sessions = this.active()): Promise<void> {
    for (const session of sessions) {
      try {
        if (this.#stopping || session.lock.busy) continue;
        await (needsReconciling(session) ? session.locked(reconcileFolder) : session.branch.follow());
      } catch (error) {
        // One session's folder must not keep the others from being listed.
        console.error(error);
      }
    }
  }

  /** The same for closed sessions too. */
  reconcileAll(): Promise<void> {
    const rows = this.context.database.sessions.select({ expired: false }, ['id', 'cwd', 'folderGone', 'gitFolder']);
    return this.reconcile(rows.filter(mayNeedReconciling).map(({ id }) => this.get(id)));
  }

  /**
   * Runs `act` under the lock of the session's folders, once it is known whether a prompt on its way starts a turn.
   * `act` also gets every session that works there.
   */
  async holdFolders<T>(
    session: LockedSession,
    act: (shared: LockedFolders, neighbours: Session[]) => T | Promise<T>,
  ): Promise<T> {
    const { shared } = await session.recording();
    const neighbours = () => this.active().filter((other) => other.worksIn(shared));
    try {
      await this.context.changes.until(() => neighbours().every((other) => other.atWork || !other.submitting));
      return await shared.locked((folders) => act(folders, neighbours()));
    } finally {
      if (session.state === 'closed') await session.stopWatching();
    }
  }

  /** Gives the session a range of ports, unless it has one that no other open session has. */
  assignPorts(session: Session): Promise<void> {
    return this.#ports.run(async () => {
      const others = this.active().filter((other) => other !== session && other.state !== 'closed');
      const taken = new Set(others.map(({ row }) => row.port));
      if (session.row.port === null || taken.has(session.row.port)) session.update({ port: await freeRange(taken) });
    });
  }

  /** Ends every agent, and closes no session. */
  async stop(): Promise<void> {
    this.#stopping = true;
    // A closed session that is loaded may be in the middle of a restore or a resume.
    const loaded = () => [...this.#loaded.values()].flatMap((each) => each.deref() ?? []);
    await Promise.all(loaded().map(({ setup }) => setup.cancel()));
    const inUse = loaded().filter((session) => this.#active.has(session) || session.lock.busy);
    const stopping = inUse.map((each) =>
      each.locked(async (session) => {
        if (session.run || session.atWork) await session.halt('Turnwise was stopped.');
        await session.beside.endAll(session);
        await session.stopWatching();
      }),
    );
    for (const result of await Promise.allSettled(stopping)) if ('reason' in result) console.error(result.reason);
  }

  #load(row: SessionRow): Session {
    const cached = this.#loaded.get(row.id)?.deref();
    if (cached) return cached;
    const session = new Session(this.context, row, this.projects.get(row.projectId).root);
    this.#loaded.set(row.id, new WeakRef(session));
    this.#unloaded.register(session, row.id);
    return session;
  }
}

const isActive = (session: Session) => session.state !== 'closed' || !!session.watching || session.queue.canRestore;
