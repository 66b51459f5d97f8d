import { existsSync } from 'node:fs';
import { isDeepStrictEqual } from 'node:util';
import type { Need } from '../../shared/attention';
import type { Goal } from '../../shared/goals';
import type { Turn } from '../../shared/turns';
import {
  PORTS_A_SESSION,
  type QueuedPrompt,
  type Session as SessionView,
  type SessionState,
} from '../../shared/workspace';
import type { Launchable } from '../agents/catalog';
import type { SessionRow } from '../db/rows';
import { TurnSaves } from '../features/files/turn-saves';
import { UserGit } from '../git/user-git';
import { Refusal } from '../base/refusal';
import { Serial } from '../base/serial';
import type { Store } from '../snapshots/store/store';
import { fitsArgv } from '../terminal/command-line';
import type { Environment } from '../base/variables';
import { Recording } from '../turns/recording';
import type { SessionFolders } from '../turns/session-folders';
import { Timeline } from '../turns/timeline';
import { Verifier } from '../features/checks/verifier';
import { AgentRun, endSessionProcesses, SESSION_VARIABLE } from './agent/agent-run';
import type { Context } from './context';
import { LastScreen } from './agent/last-screen';
import { keepLatest } from '../worktrees/latest';
import { nameFromPrompt } from '../base/names';
import { plainText, PromptQueue } from './agent/prompt-queue';
import { SessionFiles } from '../worktrees/session-files';
import { Setup } from './setup';
import { SideShell } from './side-shell';

const DAY_MS = 24 * 60 * 60 * 1000;

/** One session: what is stored of it, and, while there is one, its running agent. */
export class Session {
  readonly timeline: Timeline;
  readonly queue: PromptQueue;
  readonly verifier: Verifier;
  readonly setup: Setup;
  readonly shell: SideShell;
  readonly files: SessionFiles;
  readonly saves: TurnSaves;
  readonly lastScreen: LastScreen;
  /** Starting, closing, restoring and expiring take turns here. */
  readonly operations = new Serial();
  /** The last launch, which keeps its screen after the agent has exited. */
  run: AgentRun | null = null;
  starting = false;
  /** Kept up to date by `Goals`. */
  goal: Goal | null = null;
  /** Kept up to date by `Attention`. */
  need: Need | null = null;
  /** Kept up to date by `ShellUse`. */
  shellInUse = false;
  #launches = 0;
  #recording: Recording | null = null;

  constructor(
    private readonly context: Context,
    public row: SessionRow,
    /** The project's main checkout. */
    readonly root: string,
  ) {
    this.files = new SessionFiles(context.data.session(row.id));
    this.lastScreen = new LastScreen(this.files);
    this.saves = new TurnSaves(context, this);
    this.setup = new Setup(context, this);
    this.shell = new SideShell(context, this);
    this.timeline = new Timeline(context.database, row.id, context.changes.announce);
    this.queue = new PromptQueue(
      {
        startsTurns: row.agent !== 'shell',
        present: () => !!this.run?.terminal.running,
        idle: () => this.#resting,
        doubt: () => this.run?.doubt() ?? null,
        deliver: async (text, mayDeliver) => this.run?.deliver(text, mayDeliver) ?? false,
      },
      () => this.#queueChanged(),
      row.queued,
    );
    this.verifier = new Verifier(context, this);
  }

  get state(): SessionState {
    if (this.starting) return 'starting';
    if (this.row.closedAt !== null) return 'closed';
    const agent = this.#recording?.state.agent ?? 'starting';
    if (agent === 'blocked') return 'blocked';
    if (this.#recording?.midTurn) return 'working';
    if (!this.run || this.run.over) return 'exited';
    return this.run.terminal.running ? agent : 'working';
  }

  /** Its recording, while its folder is watched. */
  get watching(): Recording | null {
    return this.#recording;
  }

  get submitting(): boolean {
    return !!this.#recording?.submitting;
  }

  get atWork(): boolean {
    return !!this.#recording?.atWork;
  }

  get suspended(): boolean {
    return this.row.suspended && this.state === 'exited' && !this.row.folderGone && !this.run;
  }

  /** Says so if its last turn failed. Turnwise then sends nothing of its own accord. */
  get failure(): string | null {
    const { turnCount: n } = this.timeline.totals;
    const [last] = this.context.database.turns.select({ sessionId: this.row.id, n }, ['outcome', 'error']);
    return last?.outcome === 'failed' ? `Turn ${n} failed. ${last.error ?? ''}`.trim() : null;
  }

  get expiresAt(): number | null {
    const { closedAt, pinned, expired } = this.row;
    if (closedAt === null || pinned || expired) return null;
    return closedAt + this.context.settings.values.retentionDays * DAY_MS;
  }

  view(): SessionView {
    const { id, projectId, name, agent, cwd, branch, ownWorktree, createdAt, closedAt } = this.row;
    const { first, latest, addDirs, folderGone, pinned, expired } = this.row;
    return {
      id,
      projectId,
      name,
      agent,
      cwd,
      branch,
      ownWorktree,
      state: this.state,
      blockedOn: this.#recording?.state.blockedOn ?? null,
      exitCode: this.run?.exitCode ?? null,
      suspended: this.suspended,
      setup: this.setup.state,
      port: this.row.port,
      launches: this.#launches,
      shell: this.shell.state,
      shellInUse: this.shellInUse,
      createdAt,
      closedAt,
      workingSince: this.#recording?.workingSince ?? null,
      ...this.timeline.totals,
      usage: this.timeline.usage,
      taskId: this.row.taskId,
      first,
      latest,
      addDirs,
      queue: this.queue.prompts,
      overwritten: this.saves.overwritten,
      note: this.#note,
      verdict: this.row.closedAt === null ? this.verifier.verdict : 'none',
      gate: this.verifier.gate.view,
      goal: this.goal,
      need: this.need,
      progress: this.#recording?.progress ?? null,
      problem: folderGone ? null : (this.#recording?.problem ?? null),
      folderGone,
      pinned,
      expiresAt: this.expiresAt,
      expired,
    };
  }

  update(patch: Partial<SessionRow>): void {
    this.context.database.sessions.update({ id: this.row.id }, patch);
    this.row = { ...this.row, ...patch };
    if (patch.closedAt) this.context.environments.closed(this.row.id);
    this.context.changes.announce();
  }

  async store(): Promise<Store> {
    if (!this.row.expired) return this.context.stores.of(this.row.projectId);
    throw new Refusal(`The snapshots of "${this.row.name}" have expired. Only its list of turns remains.`);
  }

  /** What the agent, the set-up and the checks are told of the session. */
  get variables(): Environment {
    const { port } = this.row;
    const ports = port && { TURNWISE_PORT: String(port), TURNWISE_PORT_LAST: String(port + PORTS_A_SESSION - 1) };
    return { [SESSION_VARIABLE]: this.row.id, TURNWISE_ROOT: this.root, ...ports };
  }

  async environment(): Promise<Environment> {
    return { ...(await this.context.environments.ofSession(this.row)), ...this.variables };
  }

  /** An agent as this session's environment finds it. */
  async launchable(agent = this.row.agent): Promise<Launchable> {
    return this.context.agents.launchable(agent, await this.context.environments.ofSession(this.row));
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
    const awaitsSetup = this.state === 'exited' && ['running', 'failed'].includes(this.setup.state?.status ?? '');
    if (this.state !== 'starting' && !awaitsSetup) this.liveRun();
  }

  liveRun(): AgentRun {
    if (this.run?.terminal.running) return this.run;
    const why = this.state === 'starting' ? 'is still starting' : 'is not running. Start it with `turnwise resume`';
    throw new Refusal(`The agent of "${this.row.name}" ${why}.`);
  }

  /** Queues a prompt that Turnwise has written. A shell would run it, so it gets none. */
  askAgent(text: string, onLeave?: (delivered: boolean) => void): QueuedPrompt {
    if (this.row.agent === 'shell') throw new Refusal('A shell session has no agent to send this to.');
    if (this.state !== 'starting') this.liveRun();
    return this.queue.add(text, onLeave);
  }

  insertNote(): Promise<void> {
    return this.liveRun().insertNote();
  }

  worksIn(folders: SessionFolders): boolean {
    return !!this.#recording && folders.users.includes(this.#recording);
  }

  /** Starts watching the folder, if nothing has needed that yet. Call it from within `operations`. */
  async recording(): Promise<Recording> {
    if (this.row.folderGone || !existsSync(this.row.cwd)) {
      throw new Refusal(`The folder ${this.row.cwd} is gone. \`turnwise resume\` brings a worktree back.`);
    }
    this.#recording ??= await this.context.stores.share(
      this.row,
      (shared) =>
        new Recording(shared, this.timeline, {
          expectsTurn: () => !!this.run?.estimator?.pending,
          onTurnOpened: (n, prompt) => this.#turnOpened(n, prompt),
          onTurnEnded: (n) => this.#turnEnded(this.timeline.turn(n)),
          interruptChecks: () => this.verifier.interrupt(),
          onFilesChanged: () => this.run?.estimator?.filesChanged(),
          keepLatest: (snapshot) => keepLatest(this, snapshot),
          onChange: this.context.changes.announce,
        }),
    );
    return this.#recording;
  }

  /** Brings `latest` up to date, also where no agent has run since the engine started. */
  async lookAtFolder(): Promise<void> {
    const watch = () => (this.state === 'closed' ? null : this.recording());
    const recording = this.#recording ?? (await this.operations.run(watch));
    await recording?.refreshBaseline();
    await recording?.latestWritten();
  }

  /** `firstPrompt` is the id of a queued prompt, which goes in the agent's arguments if it can. */
  async launch(firstPrompt?: string): Promise<void> {
    this.context.environments.resumed(this.row, null);
    const agent = await this.launchable();
    const recording = await this.recording();
    const { adapter } = agent;
    const takesPrompt = !!firstPrompt && !!adapter && !adapter.outrunsSignals?.(await this.context.agents.help(agent));
    const [next] = this.queue.prompts;
    const inArgv = takesPrompt && next?.id === firstPrompt && fitsArgv(next.text) ? next : undefined;
    if (inArgv) this.queue.passInArgv(inArgv.id);
    const starting = AgentRun.start(this.context, {
      agent: { ...agent, env: { ...agent.env, ...this.variables } },
      lastScreen: this.lastScreen,
      // An agent draws its own history again.
      backdrop: agent.id === 'shell' ? await this.lastScreen.backdrop() : undefined,
      onExitedByItself: () => this.update({ suspended: false }),
      session: this.row,
      recording,
      prompt: inArgv?.text,
      onConversation: (conversation) => this.update({ conversation }),
      resting: () => this.#resting,
      takeNote: () => {
        const note = this.#note;
        if (note) this.timeline.markTold();
        return note && plainText(note);
      },
    });
    this.run = await starting.catch((error: unknown) => {
      this.queue.agentEnded();
      throw error;
    });
    void this.run.ended.then(() => this.queue.agentEnded());
    this.#launches++;
    this.update({ suspended: true });
    await recording.written();
    this.queue.wake();
  }

  /** Ends the agent, the shell and all that they started. A turn that was running is recorded as interrupted. */
  async halt(reason: string): Promise<void> {
    await this.verifier.stop();
    await Promise.all([this.run ? this.run.stop(reason) : endSessionProcesses(this.row.id, null), this.shell.end()]);
    this.#recording?.dispatch({ type: 'exited', reason });
    await this.#recording?.written();
    // Again, for the turn that was just cut short.
    await this.verifier.stop();
  }

  async stopWatching(): Promise<void> {
    await this.saves.stop();
    await this.verifier.stop();
    const recording = this.#recording;
    if (!recording) return;
    await recording.dispose();
    this.#recording = null;
    await this.verifier.checks.saw(null);
    await this.context.stores.releaseUnused();
  }

  get #resting() {
    return this.state === 'idle' && !this.run?.estimator?.pending;
  }

  get #note() {
    return this.row.agent === 'shell' || this.row.closedAt !== null ? null : this.timeline.note;
  }

  #queueChanged() {
    const queued = this.queue.stored;
    if (isDeepStrictEqual(queued, this.row.queued)) this.context.changes.announce();
    else this.update({ queued });
  }

  #turnEnded(turn: Turn) {
    // The verifier first: it holds back the prompts that the end of this turn lets go on.
    this.verifier.turnEnded(turn);
    this.queue.turnEnded(turn);
  }

  #turnOpened(n: number, prompt: string) {
    this.queue.turnOpened(n);
    const name = this.row.named ? null : nameFromPrompt(prompt);
    if (name) this.update({ name, named: true });
  }
}
