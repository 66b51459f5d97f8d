import type { Step } from '../../../shared/steps';
import type { Bookmark, Outcome, Tokens } from '../../../shared/turns';
import type { Program } from '../../process';
import type { Screen } from '../../terminal';

/**
 * What every agent's signals are turned into. A typical turn is
 * `working`, `turn-started`, any number of `turn-details`, `idle`, `turn-ended`.
 * Turns never overlap: one ends before the next starts.
 */
export type AgentEvent =
  /** Sent as early as possible, even if no turn may follow: it stops the coming turn's `pre` from being refreshed. */
  | { type: 'working' }
  /** A permission or question dialog is up, until the next `working` or `idle`. */
  | { type: 'blocked'; on: 'permission' | 'question' }
  /** The agent is at its prompt and no subagent is at work. `post` is taken now, without waiting for the records. */
  | { type: 'idle' }
  /** Whether the agent is back at its prompt, and its interrupted turn stays open only for a command that runs on. */
  | { type: 'awaits-command'; awaits: boolean }
  /** The agent's own confirmation. `key` is a prompt submitted while idle; `queue` one that waited for a turn to end. */
  | { type: 'turn-started'; prompt: string; trigger: 'key' | 'queue' | 'agent' }
  /** A prompt joined the running turn. */
  | { type: 'prompt-added'; prompt: string }
  /** Each field replaces the one before it, so `tokens` is the turn's total so far. */
  | { type: 'turn-details'; reply?: string; model?: string; tokens?: Tokens; bookmark?: Bookmark; approximate?: true }
  /** An earlier turn's command has run during the open one and written no bytes. It may have deleted or moved files. */
  | { type: 'beside-command' }
  /** A step of the open turn, which replaces any earlier report under its id. */
  | { type: 'step'; id: string; step: Step }
  /** All that belongs to the turn has been reported. Without an `idle` just before it, `post` is taken now. */
  | { type: 'turn-ended'; outcome: Exclude<Outcome, 'running'>; error?: string }
  /** The id by which the agent can resume its current conversation. Sent only once that would work. */
  | { type: 'conversation'; id: string };

/** An MCP server over HTTP, for one launch. It joins the user's own, and its tools ask no permission. */
export interface ToolServer {
  name: string;
  url: string;
  /** A bearer token, which must stay out of argv. */
  token: string;
  tools: string[];
  /** The server's own `instructions`, for an agent that does not pass those on to its model. */
  note: string;
}

export interface LaunchRequest {
  cwd: string;
  /** The environment that the agent will get, which says where it keeps its records. */
  env: Record<string, string>;
  /** An empty private folder, for this launch alone. */
  scratch: string;
  /** The output of the agent's `--help`, on stdout and stderr, to tell which flags this version has. */
  help: string;
  /** The user's own arguments. They may pick a conversation themselves. */
  args: string[];
  addDirs: string[];
  /** A first prompt, to pass in argv. Never given with `conversation`. */
  prompt?: string;
  /** The conversation to resume. */
  conversation?: string;
  toolServer?: ToolServer;
}

/** The parts of a terminal that an adapter may use. */
export interface AgentTerminal {
  /** The PTY's child, which may be a launcher or `cmd.exe` rather than the agent. */
  readonly pid: number;
  readonly screen: Screen;
}

/** What an agent's input shows on each side of the cursor. A line break may be only where a row has wrapped. */
export interface Draft {
  before: string;
  after: string;
}

export interface Launch {
  /** The whole argument list. */
  args: string[];
  /** Added to the environment. */
  env: Record<string, string>;
  /** The bindings that submit a prompt under the user's settings, best first, as `spellBinding` spells them. */
  submitKeys(): string[];
  /** Set if `follow` itself tracks commands that outlive their turn. It must know when a `pre` is about to be taken. */
  commands?: { baselineFollows(): void };
  /**
   * Called before the terminal's first output. The function that it returns reports what is left, and stops.
   * `tap` sees the agent's raw signals, batch by batch, to record them.
   */
  follow(
    terminal: AgentTerminal,
    emit: (event: AgentEvent) => void,
    tap?: (signals: unknown[]) => void,
  ): () => Promise<void>;
}

export interface OneShotRequest {
  /** An empty folder, in which the agent starts so that it loads none of the project's settings. */
  cwd: string;
  /** The folder that it may read. */
  project: string;
  env: Record<string, string>;
  /** An empty private folder, for this run alone. */
  scratch: string;
  model?: string;
  /** What the agent prints when it is run with these arguments. It throws if that fails. */
  query(args: string[], env?: Record<string, string>): Promise<string>;
}

/** A run that takes its prompt on stdin, cannot write, and leaves no conversation to resume. */
export interface OneShot {
  args: string[];
  /** Added to the environment. */
  env: Record<string, string>;
  /** Makes sense of the JSON lines that it printed. */
  read(records: unknown[]): { text?: string; tokens: Tokens | null; error?: string };
}

/** For a run without a terminal that asks no model. */
export interface HeadlessRequest {
  cwd: string;
  env: Record<string, string>;
  signal: AbortSignal;
  /** Starts the agent in `cwd`. It is ended, with all that it has started, once the request is answered. */
  start: (args: string[], env?: Record<string, string>) => Program;
}

/** The copy will go on in `cwd`. */
export interface ForkRequest extends HeadlessRequest {
  conversation: string;
  /** The id in the bookmark of the last turn that the copy is to have. Without one it has them all. */
  upTo?: string;
  name: string;
}

/** As an agent lists it. `title` is its first prompt, or the agent's own name for it. */
export interface ListedConversation {
  id: string;
  title: string;
  folder: string;
  updatedAt: number;
}

/** What a user can pick for a session. Each agent takes its model as `--model`. */
export interface Choices {
  /** Asks the agent for its models, with no request to any of them. */
  listing: { args: string[]; input?: string; read(output: string): string[] };
  /** The arguments of each permission mode that the version with this `--help` has. */
  permissionModes(help: string): Record<string, string[]>;
  /** The spellings of each flag that takes one value, and must not come twice. */
  singleFlags: string[][];
}

/** The flags with which a user picks a conversation: those that stand alone, and those that a value may follow. */
export interface Pickers {
  alone: string[];
  withValue: string[];
}

/** The only place that knows an agent. */
export interface Adapter {
  id: string;
  name: string;
  shortName: string;
  command: string;
  install: string;
  /** How its turns are detected, in a few words. */
  signals: string;
  /** Patterns of the variables by which it marks the commands that it runs. Another agent must not inherit those. */
  childVariables: string[];
  /** Whether it runs this program for its own ends, so that it is no command of a turn's. */
  isOwnProgram?(args: string[]): boolean;
  /** Its instructions and settings in a project: the names of files in any folder, and paths from the root. */
  localFiles: string[];
  choices: Choices;
  pickers: Pickers;
  /** Whether a first prompt in argv could start before its signals can be followed. It is then queued instead. */
  outrunsSignals?(help: string): boolean;
  launch(request: LaunchRequest): Promise<Launch>;
  /**
   * A one-shot run's restrictions never depend on `--help`: a version that lacks one must fail rather than run without
   * it.
   */
  oneShot(request: OneShotRequest): Promise<OneShot>;
  /**
   * Copies a conversation up to a turn, with no request to the model, and returns the copy's id. These calls are
   * experimental and some fail silently, so it throws unless it has seen that the copy ends with that turn.
   */
  fork(request: ForkRequest): Promise<string>;
  /** Its recent conversations, with at least those that began in or below `folders`. */
  conversations(request: HeadlessRequest, folders: string[]): Promise<ListedConversation[]>;
  /** Whether the screen shows the agent's own input, empty and focused, with no picker or dialog. In doubt, false. */
  showsEmptyInput(screen: Screen): boolean;
  /** What its own input holds. Null if the cursor is elsewhere, or the input takes a shell command. */
  readDraft(screen: Screen): Draft | null;
  /** A last word at which the submit key may pick a completion. */
  completes: RegExp;
  /** The keys that enter `text`, which holds no control bytes, as plain text and never as a command. */
  promptKeys(text: string, platform?: string): string;
  /** The keys to press between a paste and the submit key, where it would take that key for a part of the paste. */
  afterPaste?(platform?: string): string;
}
