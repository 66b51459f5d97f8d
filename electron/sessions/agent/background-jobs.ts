import { LeftCommands, type Adapter } from '../../agents';
import { detachedJobs, shellJobs, type DetachedJob } from '../../process';
import type { RecorderEvent } from '../../turns';

/**
 * Finds the turns that a command which outlives its turn makes approximate, for an agent whose adapter does not follow
 * such commands itself.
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
    private readonly adapter: Pick<Adapter, 'isOwnProgram'>,
    private readonly report: { approximate(): void; besideCommand(): void },
  ) {
    const inherits = (variables: string[]) => marks.every((mark) => variables.includes(mark));
    this.#list = (process.platform === 'linux' ? detachedJobs : shellJobs)(pid, inherits);
    this.#left = new LeftCommands({ workers: this.#awaited, ...report });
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
    if (this.#awaited.size > 0) this.report.approximate();
  }

  #read() {
    const isAgentsOwn = ({ args }: DetachedJob) => !!args && (args.length === 0 || !!this.adapter.isOwnProgram?.(args));
    // These agents start a background command in many ways, so every job counts as one.
    const commands = this.#list().flatMap((job) => (isAgentsOwn(job) ? [] : { ...job, isCommand: true }));
    this.#any = commands.length > 0;
    this.#left.read({ commands });
  }
}
