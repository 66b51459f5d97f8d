import { COMMANDS, type TurnReporter } from './turn-reporter';

/** A command that an agent has started and that still runs. Without `written`, nothing is known of what it does. */
export interface RunningCommand {
  id: number | string;
  written?: number;
  /** Changes whenever it gets the processor. */
  ran?: number;
  /** False for a daemon, or a tool server's helper. Those never end, so no turn waits for them. */
  isCommand?: boolean;
}

export interface CommandList {
  commands: RunningCommand[];
  /** More may be running. */
  incomplete?: boolean;
}

interface Owner {
  cutShort: boolean;
  failed?: boolean;
}

/**
 * Commands can outlive their turn. A turn that was interrupted stays open for its own commands. One that the
 * model has finished does not, since it leaves a server running on purpose. A later turn is approximate if any of
 * them may have written during it. One that only ran may have deleted or moved files, which writes no bytes.
 */
export class LeftCommands {
  #turn: Owner = { cutShort: false };
  /** The turn that has left whatever is new in the next list. */
  #leaving: Owner | undefined;
  readonly #left = new Map<RunningCommand['id'], { owner: Owner; last: RunningCommand }>();
  /** The turns whose commands may have written since the last `pre` was taken. */
  readonly #writers = new Set<Owner>();
  /** Those whose commands have run since then. */
  readonly #runners = new Set<Owner>();

  constructor(private readonly report: Pick<TurnReporter, 'workers' | 'approximate' | 'besideCommand'>) {}

  /** Call it before the prompt is reported: a new prompt is a new turn, even while commands run. */
  turnBegins(): void {
    this.#turn = { cutShort: false };
    this.report.workers.delete(COMMANDS);
  }

  /** The turn's own task has ended, or a subagent's. */
  taskEnded(outcome: 'done' | 'interrupted' | 'failed' = 'done'): void {
    this.#leaving = this.#turn;
    if (outcome === 'done') return;
    this.#turn.cutShort = true;
    this.#turn.failed = outcome === 'failed';
    this.report.workers.add(COMMANDS);
  }

  /** What the commands have written so far will be in the next turn's `pre`. */
  baselineFollows(): void {
    this.#writers.clear();
    this.#runners.clear();
  }

  read({ commands, incomplete }: CommandList): void {
    for (const [id, left] of this.#left) {
      const now = commands.find((command) => command.id === id);
      if (now?.written === undefined || now.written !== left.last.written) this.#writers.add(left.owner);
      else if (now.ran !== left.last.ran) this.#runners.add(left.owner);
      if (now) left.last = now;
      else this.#left.delete(id);
    }
    for (const last of commands) {
      if (this.#leaving && !this.#left.has(last.id)) this.#left.set(last.id, { owner: this.#leaving, last });
    }
    this.#leaving = undefined;
    const own = [...this.#left.values()].filter(({ owner }) => owner === this.#turn);
    const runsOn = own.some(({ last }) => last.isCommand !== false);
    // A failure must show at once, and what still runs then was left in the background on purpose.
    const ends = !runsOn || this.#turn.failed;
    // A daemon of a turn that was cut short may be in the middle of that turn's work.
    if (this.#turn.cutShort && (incomplete || (ends && own.length > 0))) this.report.approximate();
    if (ends) this.report.workers.delete(COMMANDS);
    this.markOverlap();
  }

  markOverlap(): void {
    const isEarlier = (owner: Owner) => owner !== this.#turn;
    if ([...this.#writers].some(isEarlier)) this.report.approximate();
    else if ([...this.#runners].some(isEarlier)) this.report.besideCommand();
  }
}
