import { RecordTail } from './files';

/** News of a switch can come this much later than the first record after it. */
const SWITCH_LAG_MS = 2000;

/** The logs of the conversations that one launch of an agent has opened, each from the moment that it was opened. */
export class ConversationLogs {
  readonly #launchedAt = Date.now();
  readonly #tails = new Map<string, RecordTail>();

  constructor(private readonly locate: (id: string) => string | undefined) {}

  /** What the log held before now is history, or the work of another instance. */
  open(id: string): RecordTail {
    const since = this.#tails.size === 0 ? this.#launchedAt : Math.max(this.#launchedAt, Date.now() - SWITCH_LAG_MS);
    const tail = this.#tails.get(id) ?? new RecordTail(() => this.locate(id), since);
    tail.since = since;
    this.#tails.set(id, tail);
    return tail;
  }
}
