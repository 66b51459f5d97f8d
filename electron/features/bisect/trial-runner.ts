import type { Check } from '../../../shared/checks';
import { Refusal } from '../../base/refusal';
import { runShellCommand } from '../../process';
import type { Context, Session } from '../../sessions';
import { Scratch, verifierOf } from '../checks';

export interface Request {
  check: Check;
  signal: AbortSignal;
  report: (text: string) => void;
}

/** Runs one check on snapshots, in a scratch folder that is made for the first of them. */
export class TrialRunner {
  runs = 0;
  /** Checks to run before it each time, for what they build. */
  prelude: Check[] = [];
  #scratch: Scratch | null = null;

  constructor(
    private readonly context: Context,
    private readonly session: Session,
    private readonly request: Request,
    /** The newest snapshot, which knows what is ignored now. */
    private readonly present: string,
  ) {}

  get earlierChecks(): Check[] {
    const checks = this.#trusted;
    return checks.slice(
      0,
      Math.max(
        0,
        checks.findIndex(({ name }) => name === this.request.check.name),
      ),
    );
  }

  get lacking(): string[] {
    return this.#scratch?.lacking ?? [];
  }

  async run(snapshot: string, what: string) {
    const { context, session, present, prelude } = this;
    const { check, signal, report } = this.request;
    if (!this.#scratch) report('Copying the files to a scratch folder');
    const scratch = (this.#scratch ??= await Scratch.create(context.data, {
      store: await session.store(),
      cwd: session.row.cwd,
      present,
      signal,
      checks: verifierOf(session).checks.results.rows,
    }));
    await scratch.show(snapshot);
    const env = scratch.environment(await session.environment());
    const runTrusted = (one: Check) => {
      if (this.#trusted.some(({ run }) => run === one.run))
        return runShellCommand(one, { cwd: scratch.root, env, signal });
      throw new Refusal(`The command of "${one.name}" changed during the search.`);
    };
    const first = prelude.length > 0 ? `, with ${prelude.map(({ name }) => name).join(', ')} run first` : '';
    report(`Run ${++this.runs}: ${what}${first}`);
    for (const earlier of prelude) await runTrusted(earlier);
    const result = await runTrusted(check);
    scratch.ran();
    return result;
  }

  async end(): Promise<void> {
    await this.#scratch?.remove();
  }

  get #trusted() {
    return this.context.configs.trustedChecks(this.session.row.projectId);
  }
}
