import type { Check } from '../../../shared/checks';
import type { Context, Session } from '../../sessions';
import { trustedChecks, verifierOf, type ScratchRunner } from '../checks';

export interface Request {
  check: Check;
  signal: AbortSignal;
  report: (text: string) => void;
}

/** Runs one check on snapshots, and reports each run. */
export class TrialRunner {
  runs = 0;
  /** Checks to run before it each time, for what they build. */
  prelude: Check[] = [];
  readonly #scratch: ScratchRunner;

  constructor(
    private readonly context: Context,
    private readonly session: Session,
    private readonly request: Request,
    /** The newest snapshot, which knows what is ignored now. */
    present: string,
  ) {
    this.#scratch = verifierOf(session).checks.inScratch(present, request.signal);
  }

  get earlierChecks(): Check[] {
    const checks = trustedChecks(this.context, this.session.row.projectId);
    return checks.slice(
      0,
      Math.max(
        0,
        checks.findIndex(({ name }) => name === this.request.check.name),
      ),
    );
  }

  get lacking(): string[] {
    return this.#scratch.lacking;
  }

  async run(snapshot: string, what: string) {
    const { prelude } = this;
    const { check, report } = this.request;
    if (this.runs === 0) report('Copying the files to a scratch folder');
    const first = prelude.length > 0 ? `, with ${prelude.map(({ name }) => name).join(', ')} run first` : '';
    const onReady = () => report(`Run ${++this.runs}: ${what}${first}`);
    return (await this.#scratch.run(snapshot, [...prelude, check], onReady)).at(-1)!;
  }

  end(): Promise<void> {
    return this.#scratch.end();
  }
}
