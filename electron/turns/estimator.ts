import type { RecorderEvent } from './recorder';

/** How long an agent has to confirm a prompt, and how long a terminal must be silent to count as idle. */
export const PATIENCE_MS = 3000;
/** How long an agent may take to start. A prompt that has led to nothing by then is forgotten, too. */
export const START_MS = 30_000;

/** Something was submitted, and it is not yet known whether that started a turn. */
interface Submission {
  line: string;
  isPrompt: boolean;
  /** Turnwise sent it into an empty input, so a silent agent is slow, not showing a picker. */
  delivered: boolean;
  at: number;
  agentWorked: boolean;
  filesChanged: boolean;
}

/** Not a slash command, a choice in a menu, or a secret pasted into a sign-in screen. */
const looksLikePrompt = (line: string) => /^[^/]./s.test(line) && /\p{L}/u.test(line) && !/^[!-~]{32,}$/.test(line);

/**
 * Stands between an adapter and the recorder. It passes the agent's own signals on, and where
 * they are missing makes up for them from keys, output and file changes.
 */
export class Estimator {
  #reported: 'nothing' | 'idle' | 'busy' = 'nothing';
  #started = false;
  #reportsWork = false;
  #submission: Submission | null = null;
  #turn: 'confirmed' | 'estimated' | 'estimated-interrupted' | null = null;
  #wasPending = false;
  #readyAt: number;
  #activeAt = Date.now();
  #clock: NodeJS.Timeout | undefined;

  constructor(
    private readonly expectsSignals: boolean,
    private readonly emit: (event: RecorderEvent) => void,
    /** Called when `pending` has changed. */
    private readonly onChange: () => void,
    private readonly showsEmptyInput: () => boolean,
  ) {
    this.#readyAt = Date.now() + (expectsSignals ? START_MS : 0);
    this.#review();
  }

  /** Whether the agent itself says when it is idle. */
  get precise(): boolean {
    return this.#reported !== 'nothing';
  }

  /** Whether a turn may be about to start. */
  get pending(): boolean {
    return this.#submission !== null;
  }

  /** Whether the agent may already be writing for an earlier submission, with no signal to say so. */
  get mayBeWriting(): boolean {
    const earlier = this.#submission;
    if (!earlier || this.precise) return false;
    return earlier.filesChanged || earlier.delivered || (earlier.isPrompt && !this.#quiet);
  }

  signal(event: RecorderEvent): void {
    if (event.type === 'idle' || event.type === 'working' || event.type === 'blocked') {
      // A prompt's time to be confirmed does not run while the agent starts or shows a dialog.
      if (this.#submission && (!this.precise || event.type === 'idle')) this.#submission.at = Date.now();
      if (this.#submission && event.type === 'working') this.#submission.agentWorked = true;
      this.#reportsWork ||= event.type === 'working';
      this.#reported = event.type === 'idle' ? 'idle' : 'busy';
      this.#started = true;
      this.#readyAt = 0;
    }
    if (event.type === 'turn-started') {
      this.#submission = null;
      this.#turn = 'confirmed';
    }
    if (event.type === 'turn-ended') this.#turn = null;
    this.emit(event);
    if (event.type === 'idle' && this.#estimating) this.#endTurn();
    this.#review();
  }

  /** Text that Turnwise has `delivered` itself is a prompt whatever it looks like. */
  submitted(line: string, delivered = false): void {
    const isPrompt = delivered || looksLikePrompt(line.trim());
    const repeats = this.mayBeWriting || (this.#submission?.isPrompt && !line.trim());
    this.#activeAt = Date.now();
    if (this.#estimating && isPrompt) this.emit({ type: 'prompt-added', prompt: line.trim() });
    const midTurn = this.#turn === 'confirmed' && this.#reported === 'busy';
    if (midTurn || this.#estimating || repeats) return;
    this.#submission = {
      line: line.trim(),
      isPrompt,
      delivered,
      at: Date.now(),
      agentWorked: false,
      filesChanged: false,
    };
    this.#review();
  }

  interrupted(): void {
    if (this.#estimating) this.#turn = 'estimated-interrupted';
  }

  output(): void {
    this.#activeAt = Date.now();
  }

  filesChanged(): void {
    this.#activeAt = Date.now();
    if (this.#submission) this.#submission.filesChanged = true;
  }

  /** For when the agent has exited. What it wrote for a last submission is still a turn. */
  dispose(): void {
    clearTimeout(this.#clock);
    if (this.#submission?.filesChanged && !this.precise) this.#openTurn(this.#submission);
    this.#submission = null;
  }

  get #quiet() {
    return Date.now() - this.#activeAt >= PATIENCE_MS && this.#reported !== 'busy';
  }

  get #estimating() {
    return this.#turn !== null && this.#turn !== 'confirmed';
  }

  #review() {
    const quiet = this.#quiet;
    // An agent that is still starting writes nothing, so one that writes in silence has no signals.
    const { at = Infinity, filesChanged, delivered } = this.#submission ?? {};
    if (filesChanged && !delivered && Date.now() - at >= PATIENCE_MS) this.#readyAt = 0;
    if (Date.now() >= this.#readyAt) {
      if (this.#submission) this.#judge(this.#submission, quiet);
      if (quiet && this.#estimating) this.#endTurn();
      if (quiet && !this.#started && !this.#turn) {
        this.#started = true;
        this.emit({ type: 'idle' });
      }
    }
    clearTimeout(this.#clock);
    if (this.#submission || this.#estimating || !this.#started) this.#clock = setTimeout(() => this.#review(), 100);
    if (this.pending !== this.#wasPending) this.onChange();
    this.#wasPending = this.pending;
  }

  #judge(submission: Submission, quiet: boolean) {
    const { isPrompt, delivered, at, agentWorked, filesChanged } = submission;
    const waited = Date.now() - at;
    if (this.expectsSignals && waited < PATIENCE_MS) return;
    // The line may have gone to a picker or a completion, and the files been changed by hand meanwhile.
    const wroteSilently = filesChanged && !this.#reportsWork && this.showsEmptyInput();
    const isTurn = this.precise ? isPrompt && (agentWorked || wroteSilently) : isPrompt || filesChanged;
    const hopeless =
      (quiet && !delivered) || (this.precise && !isPrompt) || (waited > START_MS && this.#reported !== 'busy');
    if (isTurn || hopeless) this.#submission = null;
    if (isTurn) this.#openTurn(submission);
  }

  #openTurn({ line, isPrompt, agentWorked }: Submission) {
    if (this.#turn) return;
    this.#turn = 'estimated';
    if (this.#reported !== 'busy') this.emit({ type: 'working' });
    this.emit({ type: 'turn-estimated', prompt: isPrompt ? line : '' });
    if (agentWorked && this.#reported === 'idle') this.#endTurn();
  }

  #endTurn() {
    const outcome = this.#turn === 'estimated-interrupted' ? 'interrupted' : 'done';
    this.#turn = null;
    this.#started = true;
    this.emit({ type: 'idle' });
    this.emit({ type: 'turn-ended', outcome });
  }
}
