import type { SetupState } from '../../shared/workspace';
import { Jobs } from '../base/jobs';
import { messageOf, Refusal } from '../base/refusal';
import { BoundedOutput, runShellCommand } from '../process';
import { copyIgnored, notingGenerated } from '../worktrees';
import type { LockedSession, Session } from './session';

const TIMEOUT_MINUTES = 60;
const LOG = 'setup.log';

/** Makes a session's worktree ready to use, by the `copy` and `setup` of its project's `.turnwise.json`. */
export class Setup {
  readonly #jobs = new Jobs();
  #output: BoundedOutput | null = null;

  constructor(private readonly session: Session) {}

  get state(): SetupState | null {
    const { setup } = this.session.row;
    if (setup?.status === 'skipped') return this.#skipped();
    const cutShort = setup?.status === 'running' && !this.#output;
    return cutShort ? { status: 'failed', text: 'Turnwise stopped during the set-up.' } : setup;
  }

  async output(): Promise<string> {
    return this.#output?.text ?? (await this.session.files.read(LOG)) ?? '';
  }

  /** Says whether the agent may start. */
  async run(_lock: LockedSession): Promise<boolean> {
    const { projectId, ownWorktree } = this.session.row;
    const { copy, setup, problem } = this.session.context.configs.read(projectId);
    if (!ownWorktree || (copy.length === 0 && !setup && !problem)) {
      this.session.update({ setup: null });
      return true;
    }
    const output = (this.#output = new BoundedOutput());
    this.session.update({ setup: { status: 'running', text: 'Setting up the worktree' } });
    const ending = await this.#jobs.run((signal) =>
      notingGenerated(this.session, signal, () => this.#work(output, signal)).catch((error): SetupState => {
        return { status: 'failed', text: signal.aborted ? 'The set-up was cancelled.' : messageOf(error) };
      }),
    );
    await this.session.files.write(LOG, output.text).catch(console.error);
    this.#output = null;
    this.session.update({ setup: ending });
    return ending.status !== 'failed';
  }

  /** For the making of the worktree, which a close or a stop cancels as it does the set-up. */
  cancellable<T>(job: (signal: AbortSignal) => Promise<T>): Promise<T> {
    return this.#jobs.run(job);
  }

  cancel(): Promise<void> {
    return this.#jobs.abort();
  }

  /** Says what stands in the way now, which may be nothing any more. */
  #skipped(): SetupState {
    const { setup, status, problem, file } = this.session.context.configs.cached(this.session.row.projectId);
    if (problem) return { status: 'skipped', text: `The worktree was not set up. ${problem}` };
    const isUntrusted = setup && status !== 'trusted';
    const text = isUntrusted
      ? `The set-up did not run, because ${file} is not trusted.`
      : 'The set-up has not run yet.';
    return { status: 'skipped', text };
  }

  async #work(output: BoundedOutput, signal: AbortSignal): Promise<SetupState> {
    const { projectId, cwd } = this.session.row;
    const { copy, setup, status, problem } = this.session.context.configs.read(projectId);
    if (problem) return this.#skipped();
    for (const pattern of copy) output.add(`${await copyIgnored(this.session.root, cwd, pattern)}\n`);
    if (setup && status !== 'trusted') return this.#skipped();
    if (setup) {
      output.add(`$ ${setup}\n`);
      const command = { name: 'setup', run: setup, timeoutSeconds: TIMEOUT_MINUTES * 60 };
      const { outcome, exitCode } = await runShellCommand(command, {
        cwd,
        env: await this.session.environment(),
        signal,
        output,
      });
      if (outcome === 'timed-out') throw new Refusal(`The set-up had not finished after ${TIMEOUT_MINUTES} minutes.`);
      if (outcome === 'failed') throw new Refusal(`The set-up failed${exitCode ? ` with exit code ${exitCode}` : ''}.`);
    }
    return { status: 'done', text: 'The worktree is set up.' };
  }
}
