import { mkdir, mkdtemp, rm } from 'node:fs/promises';
import path from 'node:path';
import type { Theme } from '../../../shared/theme';
import { paste, pastProxy, type AgentEvent, type Launch, type Launchable, type ToolServer } from '../../agents';
import { within } from '../../base/deadline';
import { Refusal } from '../../base/refusal';
import type { SessionRow } from '../../db';
import { LAUNCH_VARIABLE } from '../../environment';
import { endProcessTree } from '../../process';
import { Keyboard, Terminal, visiblePaste, type Size } from '../../terminal';
import { Estimator, opensPrompt, withoutNote, type RecorderEvent, type Recording } from '../../turns';
import type { LastScreen } from './last-screen';

/** Names the session to the `turnwise` command in its terminal, and marks the processes that it started. */
export const SESSION_VARIABLE = 'TURNWISE_SESSION';

/** A key may not be on the screen yet for this long, so an input that looks empty may not be. */
const ECHO_MS = 500;
const EXIT_MS = 5000;

export interface RunRequest {
  agent: Launchable;
  /** What the agent prints for `--help`. */
  help: string;
  session: SessionRow;
  /** Where the launch gets a folder for its own files. */
  scratchRoot: string;
  display: { theme: Theme; size: Size };
  toolServer?: ToolServer;
  recording: Recording;
  /** A first prompt, for an agent that takes one in argv. */
  prompt?: string;
  lastScreen: LastScreen;
  /** Output to show above the program's own. */
  backdrop?: string;
  onChange(): void;
  onConversation(id: string): void;
  onExitedByItself(): void;
  /** Whether the agent is idle, with no prompt on its way. */
  resting(): boolean;
  /** Hands over the note about restores, if there is one, which then counts as told. */
  takeNote(): string | null;
}

/** One launch of an agent: its terminal, the keys that go in, and the signals that come out. */
export class AgentRun {
  readonly terminal: Terminal;
  readonly keyboard: Keyboard;
  /** Null in a shell, whose turns the user marks. */
  readonly estimator: Estimator | null;
  /** Resolves once the agent has exited and its last turn is closed. */
  readonly ended: Promise<void>;
  over = false;
  /** Set if the agent exited by itself. */
  exitCode: number | null = null;
  #stoppedBecause: string | null = null;
  /** How a turn ends once a stop has cut it off. An agent whose command dies first can still report it as done. */
  #cutOff: RecorderEvent | null = null;

  static async start(request: RunRequest): Promise<AgentRun> {
    const { agent, help, session, scratchRoot, recording, prompt, toolServer } = request;
    await mkdir(scratchRoot, { recursive: true });
    const scratch = await mkdtemp(path.join(scratchRoot, `${session.id}-`));
    const args = [...agent.args, ...session.args];
    const launch = (await agent.adapter?.launch({
      cwd: session.cwd,
      env: agent.env,
      scratch,
      help,
      args,
      addDirs: session.addDirs,
      prompt,
      conversation: session.conversation ?? undefined,
      memory: toolServer,
    })) ?? { args, env: {}, follow: () => async () => {} };
    await recording.takeBaseline();
    const env = { ...(toolServer && pastProxy(agent.env, toolServer)), ...launch.env };
    return new AgentRun(request, { ...launch, env }, scratch);
  }

  private constructor(
    private readonly request: RunRequest,
    launch: Launch,
    scratch: string,
  ) {
    const { agent, session, recording, prompt, lastScreen } = request;
    this.terminal = new Terminal({
      command: agent.path,
      args: launch.args,
      cwd: session.cwd,
      env: {
        ...agent.env,
        ...launch.env,
        ...(agent.detection !== 'manual' && {
          TURNWISE_AGENT: agent.id,
          [LAUNCH_VARIABLE]: [...agent.ownVariables, ...Object.keys(launch.env)].join(' '),
        }),
      },
      size: request.display.size,
      theme: () => request.display.theme,
      onOutput: () => {
        this.estimator?.output();
        if (!this.#stoppedBecause) lastScreen.changed(this.terminal.screen);
      },
    });
    if (request.backdrop) this.terminal.screen.xterm.write(request.backdrop);
    this.estimator =
      agent.detection === 'manual'
        ? null
        : new Estimator(
            !!agent.adapter,
            (event) => recording.dispatch(event.type === 'turn-ended' ? (this.#cutOff ?? event) : event),
            () => request.onChange(),
            () => !!agent.adapter?.showsEmptyInput(this.terminal.screen),
          );
    this.keyboard = new Keyboard({
      write: (bytes) => this.terminal.write(bytes),
      // A program that reads lines takes a line feed as Enter.
      submitKeys: agent.adapter?.submitKeys ?? ['\n'],
      beforeSubmit: (line) => this.#beforeSubmit(line),
      onInterrupt: () => this.estimator?.interrupted(),
      // Not at the restore itself: a note that sat in the input would block the queue, and turn `/clear` into a prompt.
      beforeLine: (typed) =>
        opensPrompt(typed) && request.resting() && !this.#doubtAboutInput() ? this.#takeNote() : null,
    });
    if (prompt) this.estimator?.submitted(prompt, true);
    if (!this.estimator) recording.dispatch({ type: 'idle' });

    const stopFollowing = launch.follow(this.terminal, (event) => this.#signal(event));
    this.ended = this.terminal.exited.then(async (code) => {
      await stopFollowing().catch(console.error);
      this.estimator?.dispose();
      if (!this.#stoppedBecause) {
        this.exitCode = code;
        request.onExitedByItself();
        await lastScreen.save(this.terminal.screen, 'ended');
      }
      recording.dispatch({ type: 'exited', reason: this.#stoppedBecause ?? `${agent.name} exited with code ${code}.` });
      await recording.written();
      this.over = true;
      request.onChange();
      await rm(scratch, { recursive: true, force: true, maxRetries: 5 }).catch(console.error);
    });
  }

  /** Why an Enter from Turnwise might not submit just its own prompt, though the agent is idle. */
  doubt(): string | null {
    return Date.now() - this.keyboard.lastKeyAt < ECHO_MS ? 'You are typing in the terminal.' : this.#doubtAboutInput();
  }

  /** Pastes the note where the cursor is, and submits nothing. */
  async insertNote(): Promise<void> {
    await this.keyboard.borrow(async () => {
      if (!this.request.resting()) throw new Refusal('The note can go in only while the agent is idle.');
      this.terminal.write(this.#takesPastes ? visiblePaste(this.#takeNote()) : this.#takeNote());
      return false;
    });
  }

  /** Submits `text` if `mayDeliver` still holds once its snapshot is taken, and says whether it did. */
  deliver(text: string, mayDeliver: () => boolean): Promise<boolean> {
    const { recording } = this.request;
    const submit = () => {
      if (!mayDeliver()) return false;
      // On the user's word it goes after whatever the input holds, and must not run into that.
      if (this.keyboard.line) this.terminal.write(this.#takesPastes ? visiblePaste(' ') : ' ');
      this.estimator?.submitted(text, true);
      this.terminal.write(`${this.#keysFor(this.#takeNote() + text)}\r`);
      return true;
    };
    return this.keyboard.borrow(async () => (this.estimator ? recording.holdFor(submit) : submit()));
  }

  async stop(reason: string): Promise<void> {
    if (this.terminal.running) {
      this.#stoppedBecause = reason;
      // First, since an agent wipes its screen as it leaves.
      await this.request.lastScreen.save(this.terminal.screen, 'ended');
      if (this.request.recording.state.agentActive)
        this.#cutOff = { type: 'turn-ended', outcome: 'interrupted', error: reason };
    }
    await endSessionProcesses(this.request.session.id, await this.terminal.root());
    await within(EXIT_MS, this.terminal.exited);
    if (!this.terminal.running) await this.ended;
  }

  #doubtAboutInput() {
    const { adapter, name } = this.request.agent;
    if (!this.estimator) {
      if (process.platform === 'win32') return 'Windows does not say whether the shell is at its prompt.';
      const atPrompt = !this.terminal.runsOther && !this.keyboard.line;
      return atPrompt ? null : 'The shell is running a program, or has text at its prompt.';
    }
    if (!adapter || !this.estimator.precise) return `${name} does not say when it is ready for a prompt.`;
    if (adapter.showsEmptyInput(this.terminal.screen)) return null;
    return `${name} does not show an empty input. Clear it, or whatever is there is sent along.`;
  }

  #keysFor(text: string) {
    return this.request.agent.adapter?.promptKeys(text) ?? (this.#takesPastes ? paste(text) : text);
  }

  #takeNote() {
    const note = this.request.takeNote();
    return note ? `${note} ` : '';
  }

  get #takesPastes() {
    return this.terminal.screen.xterm.modes.bracketedPasteMode;
  }

  async #beforeSubmit(line: string) {
    const { estimator } = this;
    if (!estimator || !this.terminal.running) return;
    const submit = () => {
      if (this.terminal.running) estimator.submitted(line);
    };
    if (estimator.mayBeWriting) submit();
    else await this.request.recording.holdFor(submit);
  }

  #signal(event: AgentEvent) {
    if (this.over) return;
    if (event.type === 'conversation') this.request.onConversation(event.id);
    else this.estimator?.signal('prompt' in event ? { ...event, prompt: withoutNote(event.prompt) } : event);
  }
}

export const endSessionProcesses = (sessionId: string, root: number | null) =>
  endProcessTree(root, `${SESSION_VARIABLE}=${sessionId}`);
