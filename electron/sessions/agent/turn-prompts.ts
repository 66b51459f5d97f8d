import type { Turn } from '../../../shared/turns';
import type { Timeline } from '../../turns';
import type { PromptQueue } from './prompt-queue';

/** Tells the queue which turn a prompt has led to, and stores the user's own words with that turn. */
export class TurnPrompts {
  constructor(
    private readonly timeline: Timeline,
    private readonly queue: PromptQueue,
    /** Whether the agent itself says when it works. */
    private readonly hasSignals: () => boolean,
  ) {}

  /** An agent also works for a moment on a prompt that one of its hooks then blocks, so work alone proves nothing. */
  opened({ n, estimated }: Turn): void {
    if (!estimated || !this.hasSignals()) this.confirmed(n);
  }

  ended({ n, estimated, files }: Turn): void {
    if (estimated && files.length > 0 && this.hasSignals()) this.confirmed(n);
  }

  confirmed(n: number): void {
    this.timeline.updateTurn(n, { ownWords: this.queue.turnOpened(this.timeline.turn(n)) });
  }

  /** The agent has taken a prompt into the open turn `n`. */
  joined(n: number, prompt: string): void {
    const turn = this.timeline.turn(n);
    const joined = this.queue.promptJoined(n, prompt);
    if (turn.ownWords === null && joined === undefined) return;
    const ownWords = [turn.ownWords ?? turn.prompt, joined ?? prompt].filter(Boolean).join('\n\n');
    this.timeline.updateTurn(n, { ownWords });
  }
}
