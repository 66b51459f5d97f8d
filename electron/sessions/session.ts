import { existsSync } from 'node:fs';
import { isDeepStrictEqual } from 'node:util';
import type { Turn } from '../../shared/turns';
import { holdsAgent, PORTS_A_SESSION, type QueuedPrompt, type SessionState } from '../../shared/workspace';
import { takesPrompts } from '../../shared/shell';
import { type Launchable } from '../agents';
import { Jobs } from '../base/jobs';
import { nameFromPrompt } from '../base/names';
import { Refusal } from '../base/refusal';
import { Serial } from '../base/serial';
import type { Environment } from '../base/variables';
import type { SessionRow } from '../db';
import { UserGit } from '../git';
import { FileTexts } from '../projects';
import type { Store } from '../snapshots';
import { Recording, Timeline, type SessionFolders } from '../turns';
import { keepLatest, SessionFiles } from '../worktrees';
import { AgentRun, endSessionProcesses, SESSION_VARIABLE } from './agent/agent-run';
import { LastScreen } from './agent/last-screen';
import { standingFailure } from './agent/standing-failure';
import { PromptQueue, type Writing } from './agent/prompt-queue';
import { TurnPrompts } from './agent/turn-prompts';
import { SessionBranch } from './branch';
import type { Context } from './context';
import { launchAgent } from './launch';
import { AgentNote } from './note';
import { SnapshotHistory } from './snapshot-history';
import { Setup } from './setup';
import { SideTerminals } from './side-terminals';
import { workingEnvironment } from './working-folder';

const DAY_MS = 24 * 60 * 60 * 1000;

declare const lockHeld: unique symbol;

/** A session whose lock is held. Only `Session.locked` gives one. */
export type LockedSession = Session & { readonly [lockHeld]: true };

/** What a new session can take over from elsewhere. */
type Beginning = Pick<SessionRow, 'args' | 'conversation' | 'first' | 'baseCommit' | 'startedOnBranch'>;

/** One session: what is stored of it, and, while there is one, its running agent. */
export class Session {
  readonly timeline: Timeline;
  readonly history = new SnapshotHistory(this);
  readonly branch = new SessionBranch(this);
  readonly note = new AgentNote(this);
  readonly queue: PromptQueue;
  readonly turnPrompts: TurnPrompts;
  readonly setup: Setup;
  readonly beside: SideTerminals;
  readonly files: SessionFiles;
  readonly lastScreen: LastScreen;
  /** Work that ends when the session closes or the engine stops. */
  readonly jobs = new Jobs();
  readonly #lock = new Serial();
  readonly #followUps: (() => boolean)[] = [];
  #run: AgentRun | null = null;
  #starting = false;
  #shellInUse = false;
  #used = false;
  #recording: Recording | null = null;

  constructor(
    readonly context: Context,
    private stored: SessionRow,
    /** The project's main checkout. */
    readonly root: string,
  ) {
    const { stored: row } = this;
    this.files = new SessionFiles(context.data.session(row.id));
    this.lastScreen = new LastScreen(this.files);
    this.setup = new Setup(this);
    this.beside = new SideTerminals(this);
    this.timeline = new Timeline(context.database, row.id, this.announce);
    this.queue = new PromptQueue(
      {
        startsTurns: this.takesPrompts,
        present: () => !!this.run?.terminal.running,
        idle: () => this.resting,
        awaitedCommand: () => this.run?.awaitedCommand ?? null,
        doubt: () => this.run?.doubt() ?? null,
        deliver: async (text, mayDeliver) => this.run?.deliver(text, mayDeliver) ?? false,
      },
      () => this.#queueChanged(),
      row.queued,
    );
    this.turnPrompts = new TurnPrompts(this.timeline, this.queue, () => !!this.run?.estimator?.precise);
  }

  /** Says that something of this session has changed. */
  readonly announce = (): void => this.context.changes.announce(this);

  get row(): Readonly<SessionRow> {
    return this.stored;
  }

  get takesPrompts(): boolean {
    return takesPrompts(this.row.agent);
  }

  /** The last launch, which keeps its screen after the agent has exited. */
  get run(): AgentRun | null {
    return this.#run;
  }

  get lock(): Pick<Serial, 'busy' | 'drained'> {
    return this.#lock;
  }

  /** Starting, closing, restoring and expiring take turns here. */
  locked<T>(act: (session: LockedSession) => T | Promise<T>): Promise<T> {
    return this.#lock.run(() => act(this as Session as LockedSession));
  }

  get state(): SessionState {
    if (this.#starting) return 'starting';
    if (this.row.closedAt !== null) return 'closed';
    const agent = this.#recording?.state.agent ?? 'starting';
    if (agent === 'blocked') return 'blocked';
    if (this.#recording?.midTurn) return 'working';
    if (!this.run || this.run.over) return 'exited';
    return this.run.terminal.running ? agent : 'working';
  }

  /** The session's recording, while its folder is watched. */
  get watching(): Recording | null {
    return this.#recording;
  }

  get submitting(): boolean {
    return !!this.#recording?.submitting;
  }

  /** What the user can do about the turn that is under way. */
  get howToEndTurn(): string {
    return this.run?.awaitedCommand ?? 'Let it end, or interrupt it.';
  }

  get atWork(): boolean {
    return !!this.#recording?.atWork;
  }

  get suspended(): boolean {
    return this.row.suspended && this.state === 'exited' && !this.row.folderGone && !this.run;
  }

  /** Says so if a turn has failed and the model has not answered since. Turnwise then sends nothing of its own accord. */
  get failure(): string | null {
    return standingFailure(this.context.database, this.row.id, this.timeline.totals.turnCount);
  }

  get expiresAt(): number | null {
    const { closedAt, pinned, expired } = this.row;
    if (closedAt === null || pinned || expired) return null;
    return closedAt + this.context.settings.values.retentionDays * DAY_MS;
  }

  /** Not for features, which have methods that say what they change and prove the lock. */
  update(patch: Partial<SessionRow>): void {
    this.context.database.sessions.update({ id: this.row.id }, patch);
    this.stored = { ...this.stored, ...patch };
    this.announce();
  }

  warn(text: string): void {
    this.update({ warnings: [...new Set([...this.row.warnings, text])] });
  }

  /** The session is being made or resumed. Its `state` is also `starting` for as long as its agent then takes to load. */
  get starting(): boolean {
    return this.#starting;
  }

  /** Shows the session as starting until `start` has settled. */
  async whileStarting<T>(start: () => Promise<T>): Promise<T> {
    this.#starting = true;
    this.announce();
    try {
      return await start();
    } finally {
      this.#starting = false;
      this.announce();
    }
  }

  /** For the preparations of a new session, before its agent starts. */
  beginWith(this: LockedSession, beginning: Partial<Beginning>): void {
    this.update(beginning);
  }

  markExpired(this: LockedSession): void {
    this.context.launches.delete(this.row.id);
    this.timeline.copySources.clear();
    this.update({ expired: true });
  }

  markClosed(this: LockedSession): void {
    this.queue.sessionClosed();
    this.#run = null;
    this.#shellInUse = false;
    this.context.environments.closed(this.row.id);
    this.update({ closedAt: this.row.closedAt ?? Date.now(), suspended: false });
  }

  /** A program runs in one of its shells. */
  get shellInUse(): boolean {
    return this.#shellInUse;
  }

  noteShellUse(inUse: boolean): void {
    if (inUse === this.#shellInUse) return;
    this.#shellInUse = inUse;
    this.announce();
  }

  /** The user has put work into it, so it is kept even if its agent fails to start. */
  get used(): boolean {
    return this.#used;
  }

  markUsed(): void {
    this.#used = true;
  }

  /** Something is still following up on the last turn, so the session has not settled. */
  get followingUp(): boolean {
    return this.#followUps.some((busy) => busy());
  }

  addFollowUp(busy: () => boolean): void {
    this.#followUps.push(busy);
  }

  async store(): Promise<Store> {
    if (!this.row.expired) return this.context.stores.of(this.row.projectId);
    throw new Refusal(`The snapshots of "${this.row.name}" have expired. Only its list of turns remains.`);
  }

  async texts(): Promise<FileTexts> {
    return new FileTexts(this.context, this.row, await this.store());
  }

  /** What the agent, the set-up and the checks are told of the session. */
  get variables(): Environment {
    const { port } = this.row;
    const ports = port && { TURNWISE_PORT: String(port), TURNWISE_PORT_LAST: String(port + PORTS_A_SESSION - 1) };
    return { [SESSION_VARIABLE]: this.row.id, TURNWISE_ROOT: this.root, ...ports };
  }

  async environment(): Promise<Environment> {
    return { ...(await workingEnvironment(this)), ...this.variables };
  }

  /** An agent as this session's environment finds it. */
  async launchable(agent = this.row.agent): Promise<Launchable> {
    return this.context.agents.launchable(agent, await workingEnvironment(this));
  }

  /** The user's git in the session's folder, with the session's environment. */
  async git(): Promise<UserGit> {
    return UserGit.in(this.row.cwd, await this.context.environments.ofSession(this.row));
  }

  requireOpen(): void {
    if (this.state === 'closed') throw new Refusal(`"${this.row.name}" is closed. Open it with \`turnwise resume\`.`);
  }

  /** Refuses unless the agent runs, or is to start once the worktree is set up. */
  requireAgent(): void {
    const awaitsSetup = this.state === 'exited' && holdsAgent(this.setup.state);
    if (this.state !== 'starting' && !awaitsSetup) this.liveRun();
  }

  liveRun(): AgentRun {
    if (this.run?.terminal.running) return this.run;
    const why = this.state === 'starting' ? 'is still starting' : 'is not running. Start it with `turnwise resume`';
    throw new Refusal(`The agent of "${this.row.name}" ${why}.`);
  }

  /** Queues a prompt that Turnwise has written. A shell would run it, so it gets none. */
  askAgent(text: string, onLeave?: (delivered: boolean) => void, writing?: Writing): QueuedPrompt {
    if (!this.takesPrompts) throw new Refusal('A shell session has no agent to send this to.');
    if (this.state !== 'starting') this.liveRun();
    return this.queue.add(text, onLeave, writing);
  }

  insertNote(): Promise<void> {
    return this.liveRun().insertNote();
  }

  worksIn(folders: SessionFolders): boolean {
    return !!this.#recording && folders.users.includes(this.#recording);
  }

  /** Starts watching the folder, if nothing has needed that yet. */
  async recording(this: LockedSession): Promise<Recording> {
    if (this.row.folderGone || !existsSync(this.row.cwd)) {
      throw new Refusal(`The folder ${this.row.cwd} is gone. \`turnwise resume\` brings a worktree back.`);
    }
    this.#recording ??= await this.context.stores.share(
      this.row,
      (shared) =>
        new Recording(shared, this.timeline, {
          expectsTurn: () => !!this.run?.estimator?.pending,
          onTurnOpened: (n) => this.#turnOpened(this.timeline.turn(n)),
          onTurnEnded: (n) => this.#turnEnded(this.timeline.turn(n)),
          willWrite: () => this.context.events.emit('willWrite', this),
          onFilesChanged: () => this.run?.estimator?.filesChanged(),
          keepLatest: (snapshot) => this.#snapshotTaken(snapshot),
          onChange: this.announce,
        }),
    );
    this.announce();
    return this.#recording;
  }

  /** Brings `latest` up to date, also where no agent has run since the engine started. */
  async lookAtFolder(): Promise<void> {
    const watch = (session: LockedSession) => (session.state === 'closed' ? null : session.recording());
    const recording = this.#recording ?? (await this.locked(watch));
    await recording?.refreshBaseline();
    await recording?.latestWritten();
    await this.history.update();
  }

  /** `firstPrompt` is the id of a queued prompt, which goes in the agent's arguments if it can. */
  async launch(this: LockedSession, firstPrompt?: string): Promise<void> {
    const onStarted = (run: AgentRun) => {
      this.#run = run;
      const { setup } = this.row;
      this.update({ suspended: true, setup: setup?.status === 'asking' ? { ...setup, status: 'skipped' } : setup });
    };
    await launchAgent(this, onStarted, firstPrompt);
    await this.#recording?.written();
    this.queue.wake();
  }

  /** Ends the agent, the shell and all that they started. A turn that was running is recorded as interrupted. */
  async halt(this: LockedSession, reason: string): Promise<void> {
    await this.#stopWork();
    await Promise.all([
      this.run ? this.run.stop(reason) : endSessionProcesses(this.row.id, null),
      this.beside.endAll(this),
    ]);
    this.#recording?.dispatch({ type: 'exited', reason });
    await this.#recording?.written();
    // Again, for the turn that was just cut short.
    await this.#stopWork();
  }

  async stopWatching(): Promise<void> {
    await this.context.events.emit('willStopWatching', this);
    await this.#stopWork();
    const recording = this.#recording;
    if (!recording) return;
    await recording.dispose();
    await this.history.drained();
    this.#recording = null;
    this.announce();
    await this.context.events.emit('snapshot', this, null);
    await this.context.stores.releaseUnused();
  }

  /** The session's agent is idle, with no prompt on its way. */
  get resting(): boolean {
    return this.state === 'idle' && !this.run?.estimator?.pending;
  }

  async #stopWork() {
    await Promise.all([this.context.events.emit('stopping', this), this.jobs.abort()]);
  }

  async #snapshotTaken(snapshot: string) {
    await this.context.events.emit('snapshot', this, snapshot);
    await keepLatest(this, snapshot);
    await this.branch.follow();
    void this.history.update();
  }

  #queueChanged() {
    const queued = this.queue.stored;
    if (isDeepStrictEqual(queued, this.row.queued)) this.announce();
    else this.update({ queued });
  }

  #turnEnded(turn: Turn) {
    this.turnPrompts.ended(turn);
    // The listeners first: one may hold back the prompts that the end of this turn lets go on.
    this.context.events.emit('turnEnded', this, turn).catch(console.error);
    this.queue.turnEnded(turn);
    void this.history.update();
  }

  #turnOpened(turn: Turn) {
    this.context.events.emit('turnOpened', this).catch(console.error);
    this.turnPrompts.opened(turn);
    const name = nameFromPrompt(turn.prompt);
    if (name && !this.row.named) this.update({ name, named: true });
    if (name && this.row.branchOrigin === 'provisional') void this.branch.nameAfter(name);
  }
}
