import type { SetupState } from '../../shared/workspace';
import { adapters } from '../agents';
import type { BytePath } from '../base/byte-paths';
import { Jobs } from '../base/jobs';
import { messageOf, Refusal } from '../base/refusal';
import type { MainLoad } from '../environment';
import { BoundedOutput, runShellCommand } from '../process';
import { copyIgnored, ignoredMatching, includedFiles, notingGenerated } from '../worktrees';
import type { LockedSession, Session } from './session';
import { loadInMain } from './working-folder';

const TIMEOUT_MINUTES = 60;
const LOG = 'setup.log';
/** An agent in the user's checkout would read these, also where git ignores them. */
const LOCAL_FILES = ['AGENTS.md', '.envrc', ...adapters.flatMap(({ localFiles }) => localFiles)];

/** Makes a session's worktree ready to use, by the `copy` and `setup` of its project's `.turnwise.json`. */
export class Setup {
  readonly #jobs = new Jobs();
  #output: BoundedOutput | null = null;
  #searchAhead: Promise<BytePath[]> | null = null;
  #mainLoad: MainLoad | null = null;

  constructor(private readonly session: Session) {}

  get state(): SetupState | null {
    const { setup } = this.session.row;
    if (setup?.status === 'skipped' || setup?.status === 'asking') return { ...this.#skipped(), status: setup.status };
    const cutShort = setup?.status === 'running' && !this.#output;
    return cutShort ? { status: 'failed', text: 'Turnwise stopped during the set-up.' } : setup;
  }

  async output(): Promise<string> {
    return this.#output?.text ?? (await this.session.files.read(LOG)) ?? '';
  }

  /** Says whether the agent may start. With `askFirst`, it may not while the set-up waits for the user's trust. */
  async run(_lock: LockedSession, askFirst = false): Promise<boolean> {
    const { projectId, ownWorktree } = this.session.row;
    const { copy, setup, problem } = this.session.context.configs.read(projectId);
    if (ownWorktree) this.#searchAhead ??= this.#included();
    const included = (await this.#searchAhead?.finally(() => (this.#searchAhead = null))) ?? [];
    if (!ownWorktree || (copy.length + included.length === 0 && !setup && !problem)) {
      this.session.update({ setup: null });
      return true;
    }
    const output = (this.#output = new BoundedOutput());
    this.session.update({ setup: { status: 'running', text: 'Setting up the worktree' } });
    const ending = await this.#jobs.run((signal) =>
      notingGenerated(this.session, null, signal, () => this.#work(included, output, signal)).catch(
        (error): SetupState => {
          return { status: 'failed', text: signal.aborted ? 'The set-up was cancelled.' : messageOf(error) };
        },
      ),
    );
    await this.session.files.write(LOG, output.text).catch(console.error);
    this.#output = null;
    const asks = askFirst && ending.status === 'skipped' && !problem;
    this.session.update({ setup: asks ? { ...ending, status: 'asking' } : ending });
    return !asks && ending.status !== 'failed';
  }

  /** Looks for the files to copy while the worktree is being made, since both take long in a large repository. */
  prepare(mainLoad: MainLoad | null): void {
    this.#searchAhead = this.#included(mainLoad);
    this.#searchAhead.catch(() => {});
  }

  /** What the `.envrc` did in the main checkout. It is given once, when the worktree has all that it will get. */
  takeMainLoad(): MainLoad | null {
    if (this.#searchAhead || this.#output) return null;
    const load = this.#mainLoad;
    this.#mainLoad = null;
    return load;
  }

  /** The project has gained a set-up since the worktree was made. */
  markDue(): void {
    if (!this.#output) this.session.update({ setup: this.#skipped() });
  }

  /** For the making of the worktree, which a close or a stop cancels as it does the set-up. */
  cancellable<T>(job: (signal: AbortSignal) => Promise<T>): Promise<T> {
    return this.#jobs.run(job);
  }

  cancel(): Promise<void> {
    return this.#jobs.abort();
  }

  #included(mainLoad?: MainLoad | null) {
    const find = async (signal: AbortSignal) => {
      this.#mainLoad = mainLoad ?? (await loadInMain(this.session, signal));
      // A bare name would stand for that file in every folder.
      const inputs = this.#mainLoad?.inputs.map((file) => `./${file}`) ?? [];
      return includedFiles(this.session.root, [...LOCAL_FILES, ...inputs], signal);
    };
    return this.#jobs.run((signal) =>
      find(signal).catch((error) => {
        if (signal.aborted) throw new Refusal('The set-up was cancelled.');
        this.session.warn(`Your local instructions and settings were not copied. ${messageOf(error)}`);
        return [];
      }),
    );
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

  async #work(included: BytePath[], output: BoundedOutput, signal: AbortSignal): Promise<SetupState> {
    const { projectId, cwd } = this.session.row;
    const { copy, setup, status, problem } = this.session.context.configs.read(projectId);
    const { root } = this.session;
    if (included.length > 0) output.add(`${await copyIgnored(root, cwd, included)}\n`);
    if (problem) return this.#skipped();
    for (const pattern of copy) {
      const files = await ignoredMatching(root, pattern, signal);
      const none = `Did not copy ${pattern}: no ignored file in ${root} matches it.`;
      output.add(`${files.length > 0 ? await copyIgnored(root, cwd, files) : none}\n`);
    }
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
