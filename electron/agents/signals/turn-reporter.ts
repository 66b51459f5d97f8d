import { isDeepStrictEqual } from 'node:util';
import type { Step } from '../../../shared/steps';
import type { Outcome, Tokens } from '../../../shared/turns';
import type { AgentEvent } from '../common/adapter';

export type Dialog = 'permission' | 'question';

export interface TurnEnd {
  outcome: Exclude<Outcome, 'running'>;
  error?: string;
}

/** What an agent says of itself at this moment. The `ending` stands in if no record tells how the turn ended. */
export type Status = { state: 'working' } | { state: 'blocked'; on: Dialog } | { state: 'resting'; ending?: TurnEnd };

export type StepEnd = Pick<Step, 'outcome'> & Partial<Pick<Step, 'exitCode' | 'output'>>;

/** Some agents call a command's tool successful whatever the command's own result. */
export const commandEnd = (exitCode: number | null | undefined, output: string | undefined): StepEnd => ({
  outcome: exitCode === 0 ? 'ok' : exitCode ? 'failed' : 'unknown',
  exitCode,
  output,
});

type Details = Extract<AgentEvent, { type: 'turn-details' }>;

interface OpenTurn {
  /** The turn's record came while the status still said resting, so only its records can tell when it is over. */
  aheadOfStatus: boolean;
  ending?: TurnEnd;
  details: Details;
  reported: Details;
  usage: Map<string, Tokens>;
  /** Those that have begun, and null for those that have ended too. */
  steps: Map<string, Step | null>;
}

/** Stands for a turn's commands among its workers. */
export const COMMANDS = 'commands';

/** How long to wait, once the agent rests, for records that it has yet to write. */
export const PATIENCE_MS = {
  records: 3000,
  /** An interrupt may leave no record at all, and the user is about to type again. */
  interrupt: 500,
  /** An agent rests for a while before it submits a prompt from its arguments. */
  firstPrompt: 20_000,
};

/**
 * Joins an agent's status, which is prompt but says nothing of turns, with its records, which say everything but
 * come late, early or never. Interpreters call it with what they read; `flush` returns the events that follow.
 */
export class TurnReporter {
  #events: AgentEvent[] = [];
  #status: Status | undefined;
  #shown: 'working' | 'idle' | Dialog | undefined;
  #turn: OpenTurn | undefined;
  #conversation: string | undefined;
  #restingSince: number | undefined;
  #awaitsCommand = false;
  /** Set while there is work that no turn has claimed. To report idle then would let its files into the next `pre`. */
  #awaited: 'records' | 'firstPrompt' | undefined;
  /** Subagents and the like, of which the status knows nothing. The turn stays open until none is left. */
  readonly workers = new Set<string>();

  constructor(hasFirstPrompt = false) {
    if (hasFirstPrompt) this.#awaited = 'firstPrompt';
  }

  /** Whether records are expected soon. */
  get active(): boolean {
    return this.#shown !== 'idle' || this.#turn !== undefined;
  }

  status(status: Status): void {
    const before = this.#status;
    if (status.state === 'resting' && before?.state === 'resting') return;
    if (status.state === 'working') {
      if (this.#restsInterrupted()) this.#endTurn();
      if (!this.#turn && before?.state !== 'working') this.#awaited = 'records';
      this.#show('working');
    }
    if (this.#turn && status.state !== 'resting') this.#turn.aheadOfStatus = false;
    this.#status = status;
    this.#restingSince = undefined;
  }

  /** A prompt from the user, or a notice with which the agent wakes itself. It starts a turn or joins the open one. */
  prompt(prompt: string, from: 'user' | 'agent' = 'user'): void {
    const open = this.#turn;
    this.#restingSince = undefined;
    // A turn that is over before its start is read cannot be told from the one before it.
    const inseparable = this.workers.size > 0 || (this.#status?.state === 'resting' && !open?.aheadOfStatus);
    if (open && (!open.ending || inseparable)) {
      open.ending = undefined;
      if (from === 'user') this.#events.push({ type: 'prompt-added', prompt });
      return;
    }
    this.#endTurn();
    if (this.#shown === undefined || this.#shown === 'idle') this.#show('working');
    this.#events.push({ type: 'turn-started', prompt, trigger: from === 'agent' ? 'agent' : open ? 'queue' : 'key' });
    this.#turn = {
      aheadOfStatus: (this.#status?.state ?? 'resting') === 'resting' && this.#awaited !== 'records',
      details: { type: 'turn-details' },
      reported: { type: 'turn-details' },
      usage: new Map(),
      steps: new Map(),
    };
    this.#awaited = undefined;
  }

  /** The work just done was a local command, so no turn will claim it. */
  localCommand(): void {
    this.#awaited = undefined;
  }

  details({ reply, model }: { reply?: string | null; model?: string | null }): void {
    if (!this.#turn) return;
    if (reply?.trim()) this.#turn.details.reply = reply.trim();
    if (model) this.#turn.details.model = model;
  }

  /** The open turn's writes cannot be kept apart from those of a command that outlives its turn. */
  approximate(): void {
    if (this.#turn) this.#turn.details.approximate = true;
  }

  /** An earlier turn's command has run during the open one, and written no bytes. */
  besideCommand(): void {
    if (this.#turn) this.#events.push({ type: 'beside-command' });
  }

  /** Names the open turn's place in the conversation's record. */
  bookmark(conversation: string, id: string | undefined): void {
    if (this.#turn && id) this.#turn.details.bookmark = { conversation, id };
  }

  /** A step that has begun before is not begun again. */
  stepBegan(id: string, kind: Step['kind'], text: string, bySubagent: boolean): void {
    if (!this.#turn || this.#turn.steps.has(id)) return;
    const step: Step = { kind, text, outcome: 'unknown', exitCode: null, output: '', bySubagent };
    this.#turn.steps.set(id, step);
    this.#events.push({ type: 'step', id, step });
  }

  /** It may be called for any tool, since only a step that has begun can end. */
  stepEnded(id: string, { outcome, exitCode = null, output = '' }: StepEnd): void {
    const begun = this.#turn?.steps.get(id);
    if (!begun) return;
    this.#turn!.steps.set(id, null);
    const isCommand = begun.kind === 'command';
    const ending = {
      outcome,
      exitCode: isCommand ? exitCode : null,
      output: isCommand || outcome === 'failed' ? output : '',
    };
    this.#events.push({ type: 'step', id, step: { ...begun, ...ending } });
  }

  /** Adds to the turn's tokens. A second count under one key replaces the first. */
  usage(key: string, tokens: Tokens): void {
    if (!this.#turn) return;
    const counts = [...this.#turn.usage.set(key, tokens).values()];
    const total = (kind: keyof Tokens) => counts.reduce((sum, count) => sum + (count[kind] ?? 0), 0);
    // An agent that knows no price for its model says 0.
    const priced = total('cost') > 0 && { cost: total('cost') };
    this.#turn.details.tokens = { input: total('input'), cached: total('cached'), output: total('output'), ...priced };
  }

  /** How the records say that the turn ended, or `undefined` if it goes on after all. It closes once the agent rests. */
  ending(ending: TurnEnd | undefined): void {
    if (this.#turn) this.#turn.ending = ending;
  }

  /** The records say that the turn is over. It is done, unless they have already told of worse. */
  finish(): void {
    if (this.#turn) this.#turn.ending ??= { outcome: 'done' };
  }

  conversation(id: string): void {
    if (id !== this.#conversation) this.#events.push({ type: 'conversation', id });
    this.#conversation = id;
  }

  /** Takes the events so far. Call it after each batch of signals, and as time passes. */
  flush(now: number): AgentEvent[] {
    this.#reportDetails();
    if (this.#status?.state === 'blocked') this.#show(this.#status.on);
    else if (this.#rests()) this.#settle(now - (this.#restingSince ??= now));
    else if (this.#status || this.#turn) this.#show('working');
    const awaits = this.#status?.state === 'resting' && this.workers.has(COMMANDS);
    if (awaits !== this.#awaitsCommand) this.#events.push({ type: 'awaits-command', awaits });
    this.#awaitsCommand = awaits;
    return this.#events.splice(0);
  }

  /** The last flush. A turn that was cut short stays open, for the recorder to close as interrupted. */
  close(): AgentEvent[] {
    this.#reportDetails();
    if (this.#rests() || (this.#turn?.ending && this.workers.size === 0)) this.#endTurn();
    return this.#events.splice(0);
  }

  #rests(): boolean {
    if (this.workers.size > 0) return false;
    return this.#turn?.aheadOfStatus ? this.#turn.ending !== undefined : this.#status?.state === 'resting';
  }

  #restsInterrupted(): boolean {
    return this.#rests() && this.#presumedEnding().outcome === 'interrupted';
  }

  #presumedEnding(): TurnEnd {
    const status = this.#status;
    return this.#turn?.ending ?? (status?.state === 'resting' ? status.ending : undefined) ?? { outcome: 'done' };
  }

  #settle(waited: number) {
    if (this.#awaited && waited < PATIENCE_MS[this.#awaited]) return;
    this.#awaited = undefined;
    this.#show('idle');
    if (this.#turn?.ending || waited >= PATIENCE_MS[this.#restsInterrupted() ? 'interrupt' : 'records']) {
      this.#endTurn();
    }
  }

  #endTurn() {
    if (!this.#turn) return;
    this.#reportDetails();
    this.#events.push({ type: 'turn-ended', ...this.#presumedEnding() });
    this.#turn = undefined;
  }

  #reportDetails() {
    const turn = this.#turn;
    if (!turn || isDeepStrictEqual(turn.details, turn.reported)) return;
    turn.reported = { ...turn.details };
    this.#events.push(turn.reported);
  }

  #show(state: 'working' | 'idle' | Dialog) {
    if (state === this.#shown) return;
    this.#shown = state;
    this.#events.push(state === 'working' || state === 'idle' ? { type: state } : { type: 'blocked', on: state });
  }
}
