import { LeftCommands } from '../../agents';
import { detachedJobs, type DetachedJob } from '../../process';
import type { RecorderEvent } from '../../turns';

/** OpenCode runs git for snapshots of its own just as a turn ends. That is no command, and changes no file of the folder. */
const isAgentsOwn = ({ args }: DetachedJob) =>
  !!args &&
  (args.length === 0 ||
    (/(^|\/)git$/.test(args[0]!) && args.some((one) => /^(--git-dir|--no-optional-locks|rev-parse)$/.test(one))));

/**
 * Finds the turns that a command which outlives its turn makes approximate, for an agent whose adapter does not follow
 * such commands itself. All the agents start each command in a POSIX session of its own. Linux only.
 */
export class BackgroundJobs {
  readonly #list: ReturnType<typeof detachedJobs>;
  readonly #awaited = new Set<string>();
  readonly #left: LeftCommands;
  #any = false;

  /** `marks` are `NAME=value` pairs that only the agent and what it starts have. */
  constructor(
    pid: number,
    marks: string[],
    private readonly approximate: () => void,
  ) {
    this.#list = detachedJobs(pid, (variables) => marks.every((mark) => variables.includes(mark)));
    this.#left = new LeftCommands({ workers: this.#awaited, approximate });
  }

  baselineFollows(): void {
    if (this.#any) this.#read();
    this.#left.baselineFollows();
  }

  /** Call it before the recorder gets the event, while a turn that ends is still open. */
  before(event: RecorderEvent): void {
    if (event.type === 'turn-started') this.#left.turnBegins();
    if (event.type !== 'turn-ended') return;
    this.#left.taskEnded(event.outcome === 'done' ? 'done' : 'interrupted');
    this.#read();
    // The turn was cut short, and ends without a command of its own.
    if (this.#awaited.size > 0) this.approximate();
  }

  #read() {
    // These agents start a background command in many ways, so every job counts as one.
    const commands = this.#list().flatMap((job) => (isAgentsOwn(job) ? [] : { ...job, isCommand: true }));
    this.#any = commands.length > 0;
    this.#left.read({ commands });
  }
}
