import type { Check } from '../../../../shared/checks';
import { Refusal } from '../../../base/refusal';
import { runShellCommand } from '../../../process';
import type { Session } from '../../../sessions';
import { trustedChecks } from '../trust/trusted';
import { Scratch, type CheckTime } from './scratch';

interface Source {
  /** The newest snapshot, which knows what is ignored now. */
  present: string;
  signal: AbortSignal;
  checkTimes: () => CheckTime[];
  withOutput: boolean;
}

/** Runs a session's trusted checks on its snapshots, in a scratch folder that is made for the first of them. */
export class ScratchRunner {
  #scratch: Scratch | null = null;

  constructor(
    private readonly session: Session,
    private readonly source: Source,
  ) {}

  /** The session's ignored paths that were left out, and that no run has made. */
  get lacking(): string[] {
    return this.#scratch?.lacking ?? [];
  }

  /** Runs the checks in order on a fresh copy of `snapshot`, so each finds only what those before it have built. */
  async run(snapshot: string, checks: Check[], onReady?: () => void) {
    const { session, source } = this;
    const { context, row } = session;
    const scratch = (this.#scratch ??= await Scratch.create(context.data, {
      ...source,
      store: await session.store(),
      cwd: row.cwd,
    }));
    await scratch.show(snapshot);
    const env = scratch.environment(await session.environment());
    onReady?.();
    const runs = [];
    for (const check of checks) {
      if (!trustedChecks(context, row.projectId).some(({ run }) => run === check.run))
        throw new Refusal(`The command of "${check.name}" changed while the checks were being tried.`);
      runs.push(await runShellCommand(check, { cwd: scratch.root, env, signal: source.signal }));
    }
    scratch.ran();
    return runs;
  }

  async end(): Promise<void> {
    await this.#scratch?.remove();
  }
}
