import { mkdir, mkdtemp, rm } from 'node:fs/promises';
import path from 'node:path';
import { setTimeout as delay } from 'node:timers/promises';
import type { Step } from '../../../shared/steps';
import type { Theme } from '../../../shared/theme';
import {
  overridden,
  paste,
  pastProxy,
  waitsForKeys,
  type AgentEvent,
  type Launch,
  type Launchable,
  type ToolServer,
} from '../../agents';
import { within } from '../../base/deadline';
import { Refusal } from '../../base/refusal';
import type { SessionRow } from '../../db';
import { LAUNCH_VARIABLE } from '../../environment';
import { endProcessTree } from '../../process';
import { bytesOfBinding, Keyboard, Terminal, visiblePaste, type Size, type Submit } from '../../terminal';
import {
  atRest,
  Estimator,
  notesIn,
  withoutNote,
  withoutSpaces,
  type RecorderEvent,
  type Recording,
} from '../../turns';
import { BackgroundJobs } from './background-jobs';
import { DraftEditor } from './draft-editor';
import type { LastScreen } from './last-screen';
import { isFinishedPrompt, putNote } from './typed-note';

/** Names the session to the `turnwise` command in its terminal, and marks the processes that it started. */
export const SESSION_VARIABLE = 'TURNWISE_SESSION';

/** A key may not be on the screen yet for this long, so an input that looks empty may not be. */
const ECHO_MS = 500;
/** How long a submit key waits for the keys before it to show, and how long a screen must be still to be read. */
const SLOW_ECHO_MS = 1500;
const STILL_MS = 60;
const EXIT_MS = 5000;

/** A program that reads lines takes a line feed as Enter. */
const LINE_ENDS = ['enter', 'ctrl+j'];

export interface RunRequest {
  agent: Launchable;
  /** What the agent prints for `--help`. */
  help: string;
  session: SessionRow;
  cwd: string;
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
  onStarted(run: AgentRun): void;
  onChange(): void;
  onConversation(id: string): void;
  onStep(id: string, step: Step): void;
  onExitedByItself(): void;
  onUserSubmit(): void;
  /** The agent has recorded the prompt of a turn that was estimated. */
  onTurnConfirmed(): void;
  onPromptJoined(prompt: string): void;
  /** Whether the agent is idle, with no prompt on its way. */
  resting(): boolean;
  /** The note about restores. */
  note: {
    readonly inUse: boolean;
    read(): Promise<string | null>;
    promptRecorded(prompt: string, meant?: string): void;
  };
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
  /** Says so while the turn stays open only for a command. Nothing else shows why the agent counts as working. */
  awaitedCommand: string | null = null;
  #stoppedBecause: string | null = null;
  /** How a turn ends once a stop has cut it off. An agent whose command dies first can still report it as done. */
  #cutOff: RecorderEvent | null = null;
  /** The note that was sent or inserted, until a turn begins or the user interrupts. */
  #entered: { note: string; byHand: boolean } | null = null;
  /** What was typed or sent as the last prompt, with its note. Any other note in it came from the agent's history. */
  #meant = '';
  readonly #jobs: BackgroundJobs | undefined;

  /** Resolves once the folder has its baseline. The terminal may be there earlier, and holds any submit key until then. */
  static async start(request: RunRequest): Promise<void> {
    const { agent, help, session, scratchRoot, recording, prompt, toolServer } = request;
    await mkdir(scratchRoot, { recursive: true });
    const scratch = await mkdtemp(path.join(scratchRoot, `${session.id}-`));
    const args = overridden(agent, agent.args, session.args);
    const launch = (await agent.adapter?.launch({
      cwd: request.cwd,
      env: agent.env,
      scratch,
      help,
      args,
      addDirs: session.addDirs,
      prompt,
      conversation: session.conversation ?? undefined,
      toolServer,
    })) ?? { args, env: {}, submitKeys: () => LINE_ENDS, follow: () => async () => {} };
    const env = { ...(toolServer && pastProxy(agent.env, toolServer)), ...launch.env };
    let run: AgentRun | undefined;
    const open = () => {
      if (!run) request.onStarted((run = new AgentRun(request, { ...launch, env }, scratch, ready)));
    };
    const waits = !prompt && !session.conversation && waitsForKeys(agent, args);
    const ready: Promise<void> = recording.takeBaseline(waits ? open : undefined).catch(async (error: unknown) => {
      await run?.stop('The first snapshot failed.');
      throw error;
    });
    await ready;
    open();
  }

  private constructor(
    private readonly request: RunRequest,
    private readonly launch: Launch,
    scratch: string,
    private readonly ready: Promise<void>,
  ) {
    const { agent, recording, prompt, lastScreen } = request;
    this.terminal = new Terminal({
      command: agent.path,
      args: launch.args,
      cwd: request.cwd,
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
    if (agent.adapter && !launch.commands) {
      const marks = [`${SESSION_VARIABLE}=${request.session.id}`, `TURNWISE_AGENT=${agent.id}`];
      this.#jobs = new BackgroundJobs(this.terminal.pid, marks, agent.adapter, {
        approximate: () => recording.overlapped(),
        besideCommand: () => recording.dispatch({ type: 'beside-command' }),
      });
    }
    this.estimator =
      agent.detection === 'manual'
        ? null
        : new Estimator(
            !!agent.adapter,
            (event) => this.#record(event),
            () => request.onChange(),
            () => !!agent.adapter?.showsEmptyInput(this.terminal.screen),
          );
    this.keyboard = new Keyboard({
      write: (bytes) => this.terminal.write(bytes),
      submitKeys: () => launch.submitKeys(),
      beforeSubmit: (submit) => this.#beforeSubmit(submit),
      // An agent would suspend itself, with no shell to bring it back. Windows has no such key.
      withheld: agent.adapter && process.platform !== 'win32' ? ['ctrl+z'] : [],
      onInterrupt: () => {
        this.#entered = null;
        this.estimator?.interrupted();
      },
    });
    this.#meant = prompt ?? '';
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

  /** Why Turnwise might not submit just its own prompt, though the agent is idle. */
  doubt(): string | null {
    return Date.now() - this.keyboard.lastKeyAt < ECHO_MS ? 'You are typing in the terminal.' : this.#doubtAboutInput();
  }

  /** Pastes the note where the cursor is, and submits nothing. */
  async insertNote(): Promise<void> {
    await this.keyboard.borrow(async () => {
      if (!this.request.resting()) throw new Refusal('The note can go in only while the agent is idle.');
      const note = await this.request.note.read();
      if (note) this.terminal.write(this.#visible(`${note} `));
      this.#entered = note ? { note, byHand: true } : null;
      return false;
    });
  }

  /** Submits `text` if `mayDeliver` still holds once its snapshot is taken, and says whether it did. */
  deliver(text: string, mayDeliver: () => boolean): Promise<boolean> {
    const submit = async () => {
      const note = await this.request.note.read();
      if (!mayDeliver()) return false;
      // On the user's word it goes after whatever the input holds, and must not run into that.
      if (this.keyboard.line) this.terminal.write(this.#visible(' '));
      this.#entered = note ? { note, byHand: false } : null;
      this.#meant = `${text} ${note}`;
      this.estimator?.submitted(text, true);
      this.terminal.write(this.#keysFor(text, note) + this.#afterPaste + (this.#submitKey ?? '\r'));
      return true;
    };
    return this.keyboard.borrow(() => (this.estimator ? this.#holdFor(submit) : submit()));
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
    if (adapter.showsEmptyInput(this.terminal.screen)) {
      return this.#submitKey ? null : `${name} has no submit key that Turnwise can press. Bind one in its settings.`;
    }
    this.#lendFocus();
    return `${name} does not show an empty input. Clear it, or whatever is there is sent along.`;
  }

  /** Copilot CLI hides its cursor without the focus, and its input could then not be told from a picker's. */
  #lendFocus() {
    return this.terminal.screen.xterm.modes.sendFocusMode && this.keyboard.lendFocus();
  }

  get #submitKey() {
    return this.launch.submitKeys().map(bytesOfBinding).find(Boolean);
  }

  get #afterPaste() {
    return this.request.agent.adapter?.afterPaste?.() ?? '';
  }

  /** The note is pasted by itself, so that it can be found and taken out if the user recalls the prompt. */
  #keysFor(text: string, note: string | null) {
    const { adapter } = this.request.agent;
    if (adapter) return adapter.promptKeys(text) + visiblePaste(note ?? '');
    const whole = note ? `${text} ${note}` : text;
    return this.#takesPastes ? paste(whole) : whole;
  }

  #visible(text: string) {
    return this.#takesPastes ? visiblePaste(text) : text;
  }

  get #takesPastes() {
    return this.terminal.screen.xterm.modes.bracketedPasteMode;
  }

  async #beforeSubmit(key: Submit) {
    const { estimator } = this;
    await this.ready.catch(() => {});
    if (!estimator || !this.terminal.running) return;
    const submit = async () => {
      this.#meant = key.line;
      if (key.direct && this.request.note.inUse) await this.#addNote(key);
      this.request.onUserSubmit();
      if (this.terminal.running) estimator.submitted(key.line);
    };
    await (estimator.mayBeWriting ? submit() : this.#holdFor(submit));
  }

  #holdFor<T>(submit: () => Promise<T>) {
    const { recording } = this.request;
    if (atRest(recording.state)) (this.launch.commands ?? this.#jobs)?.baselineFollows();
    return recording.holdFor(submit, this.awaitedCommand !== null);
  }

  /** Only now, since until a prompt is submitted there is no telling what the user's keys mean. */
  async #addNote({ line, endsInText }: Submit) {
    const { agent, recording } = this.request;
    // A dialog can open while the agent works, and would get the keys.
    const read = () =>
      (recording.state.agent === 'idle' && this.#takesPastes && agent.adapter?.readDraft(this.terminal.screen)) || null;
    if (!agent.adapter || !this.estimator?.precise || recording.state.agent !== 'idle') return;
    const since = !read() && this.#lendFocus() ? Date.now() : this.keyboard.lastKeyAt;
    const ending = withoutSpaces(line).slice(-20);
    const shown = () =>
      endsInText && ending
        ? withoutSpaces(read()?.before ?? '').endsWith(ending)
        : this.terminal.outputAt > since && Date.now() - this.terminal.outputAt >= STILL_MS;
    while (!shown() && Date.now() - since < SLOW_ECHO_MS) await delay(10);

    const note = await this.request.note.read();
    this.#meant = `${line} ${note}`;
    const draft = read();
    // The screen may lag behind the keys, or show only the end of a long input.
    const drafts = draft ? [draft, ...(line.trim() ? [{ before: line, after: '' }] : [])] : [];
    const { completes } = agent.adapter;
    if (!draft || !drafts.every((one) => isFinishedPrompt(one, completes))) return;
    if (this.#entered?.byHand && this.#entered.note === note && notesIn(draft.before + draft.after).length > 0) return;
    const editor = new DraftEditor(read, (keys) => this.terminal.write(keys));
    if ((await putNote(editor, draft, note, line)) && this.#afterPaste) this.terminal.write(this.#afterPaste);
  }

  #signal(event: AgentEvent) {
    if (this.over) return;
    if (event.type === 'conversation') return this.request.onConversation(event.id);
    if (event.type === 'step') return this.request.onStep(event.id, event.step);
    if (event.type === 'awaits-command') {
      const { name } = this.request.agent;
      this.awaitedCommand = event.awaits
        ? `A command of the interrupted turn still runs. Type /stop in ${name} to end it.`
        : null;
      return;
    }
    if (!('prompt' in event)) return this.estimator?.signal(event);
    // The user may have edited a note that they inserted.
    const edited = this.#entered?.byHand && notesIn(event.prompt).length > 0;
    if (edited) this.request.note.promptRecorded(this.#entered!.note);
    else this.request.note.promptRecorded(event.prompt, this.#meant);
    this.#entered = null;
    this.estimator?.signal({ ...event, prompt: withoutNote(event.prompt) });
  }

  #record(event: RecorderEvent) {
    // An agent that keeps no record has had the note if a turn follows it.
    if (event.type === 'turn-estimated' && this.#entered && !this.estimator?.precise) {
      this.request.note.promptRecorded(this.#entered.note);
      this.#entered = null;
    }
    if (event.type === 'turn-started') this.keyboard.returnFocus();
    if (event.type === 'prompt-added') this.request.onPromptJoined(event.prompt);
    const { recording } = this.request;
    const confirms = event.type === 'turn-started' && recording.state.turn?.estimated;
    this.#jobs?.before(event);
    recording.dispatch(event.type === 'turn-ended' ? (this.#cutOff ?? event) : event);
    if (confirms) this.request.onTurnConfirmed();
  }
}

export const endSessionProcesses = (sessionId: string, root: number | null) =>
  endProcessTree(root, `${SESSION_VARIABLE}=${sessionId}`);
