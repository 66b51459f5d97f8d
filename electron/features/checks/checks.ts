import {
  failed,
  type ChangedTests,
  type Check,
  type CheckResult,
  type ChecksState,
  type TurnChecks,
  type Verdict,
} from '../../../shared/checks';
import { BoundedOutput, runShellCommand } from '../../process';
import type { Session } from '../../sessions';
import type { Recording } from '../../turns';
import { logFaultOf, notingGenerated } from '../../worktrees';
import { TestTrials } from './changed-tests/trials';
import { changesCommand } from './check-edits';
import { IgnoredSettings } from './ignored-settings';
import { OwnWrites } from './own-writes';
import { Results, type CheckedOutput } from './results';
import { ScratchRunner } from './scratch/runner';
import type { CheckTime } from './scratch/scratch';
import { obstacleIn } from './trust/trusted';

/** Runs the project's checks in one session's folder, and knows whether their results still hold. */
export class Checks {
  readonly results: Results;
  readonly trials: TestTrials;
  running: ChecksState['running'] = null;
  tryingTests = false;
  #output = new BoundedOutput();
  readonly #ownWrites: OwnWrites;
  readonly #settings: IgnoredSettings;
  /** Runs that have no result, since they are under way or were ended. They too leave build output. */
  readonly #unfinished = new Set<CheckTime>();
  readonly #times = () => (this.#unfinished.size > 0 ? [...this.results.rows, ...this.#unfinished] : this.results.rows);
  /** Stands for the files as last seen. Null while nothing watches them, when no result can be vouched for. */
  #content: string | null = null;

  constructor(private readonly session: Session) {
    this.results = new Results(session.context.database, session.row.id, session.announce, () =>
      session.timeline.turns(),
    );
    this.trials = new TestTrials(session);
    this.#settings = new IgnoredSettings(session);
    this.#ownWrites = new OwnWrites(session, this.#times);
  }

  get liveOutput(): string {
    return this.running ? this.#output.text : '';
  }

  get current(): CheckResult[] {
    return this.results.latest(this.#config.checks, this.#content);
  }

  get verdict(): Exclude<Verdict, 'running'> {
    const config = this.#config;
    if (obstacleIn(config)) return 'untrusted';
    if (config.checks.length === 0) return 'none';
    const results = this.current;
    if (results.some(({ notFound, stale }) => notFound && !stale)) return 'not-set-up';
    if (results.some((result) => failed(result) && !result.stale)) return 'failed';
    if (results.some(({ stale }) => stale)) return 'stale';
    const doubt = this.doubtOf(results);
    return results.length < config.checks.length || doubt === 'pending' ? 'unchecked' : (doubt?.verdict ?? 'passed');
  }

  /** Of the present files. */
  get changedTests(): ChangedTests | null {
    const doubt = this.doubtOf(this.current);
    return doubt !== 'pending' && doubt?.verdict === this.verdict ? doubt : null;
  }

  get turns(): TurnChecks[] {
    return this.results.turns.map((turn) => {
      const doubt = this.doubtOf(turn.results);
      return { ...turn, changedTests: doubt === 'pending' ? 'untried-tests' : (doubt?.verdict ?? null) };
    });
  }

  /** What stands against these results, if they all passed. */
  doubtOf(results: Pick<CheckResult, 'n' | 'outcome'>[]): ReturnType<TestTrials['against']> {
    return results.some(failed) ? null : this.trials.against(Math.max(0, ...results.map(({ n }) => n)));
  }

  latest(): CheckedOutput[] {
    return this.current.map((result) => this.results.withOutput(result));
  }

  result(n: number): CheckedOutput {
    return this.results.one(n, this.#config.checks, this.#content);
  }

  /** `present` is the newest snapshot. The caller must `end` the runner. */
  inScratch(present: string, signal: AbortSignal, withOutput = false): ScratchRunner {
    return new ScratchRunner(this.session, { present, signal, checkTimes: this.#times, withOutput });
  }

  /** Of a command that was not found: whether the set-up is to blame, rather than the session's edits to what it runs. */
  async lacksSetUp(check: Check, snapshot: string): Promise<boolean> {
    const { start, changes } = await this.session.history.ownChanges(snapshot, Infinity);
    return !(await changesCommand(await this.session.store(), start, changes, check));
  }

  /** Hears of each new snapshot of the folder, and null once it is no longer watched. */
  async saw(snapshot: string | null): Promise<void> {
    const content =
      snapshot && this.results.rows.length > 0 ? await (await this.session.store()).content(snapshot) : null;
    if (snapshot && content && (await this.#settings.haveChanged(snapshot))) this.results.outdate(Date.now());
    if (content === this.#content) return;
    this.#content = content;
    this.session.announce();
  }

  async run(checks: Check[], recording: Recording, signal: AbortSignal): Promise<void> {
    const { folder, store } = recording.shared;
    const earlier = this.results.rows.length;
    try {
      let before = await folder.capture();
      if (await this.#settings.suspend(before)) this.results.outdate(Date.now());
      const turn = await this.#turnWith(before);
      // A result stands only for files that nobody else changed while it ran, so a pass with changes is made again.
      for (const last of [false, true]) {
        const trial = await this.trials.plan(before, checks, this.results.rows.length + 1);
        const { numbers, after, timedOut } = await this.#pass(checks, { recording, signal, before, turn });
        const changes = await store.changes(before, after);
        const explained = () => this.#ownWrites.explain(checks, changes);
        if (last && !explained() && timedOut.length === 0) await this.#ownWrites.learn(checks, changes, after, signal);
        this.results.extend(explained() ? numbers : timedOut, { after, content: await store.content(after) });
        if (trial && explained() && !this.current.some(failed)) {
          [this.running, this.tryingTests] = [null, true];
          this.session.announce();
          await this.trials.run(trial, checks, (withOutput) => this.inScratch(after, signal, withOutput));
        }
        if (explained() || timedOut.length > 0) return;
        before = after;
      }
    } finally {
      [this.running, this.tryingTests] = [null, false];
      await this.#settings.resume(this.results.rows.length > earlier).catch(logFaultOf(this.session));
      // What the checks wrote must be in the next turn's `pre`, even if no key starts that turn.
      await recording.refreshBaseline();
      await recording.latestWritten();
    }
  }

  get #config() {
    return this.session.context.configs.cached(this.session.row.projectId);
  }

  async #pass(
    checks: Check[],
    start: { recording: Recording; signal: AbortSignal; before: string; turn: number | null },
  ) {
    const { recording, signal, turn } = start;
    const { folder, store } = recording.shared;
    const { id, cwd } = this.session.row;
    const env = await this.session.environment();
    const pass = { numbers: [] as number[], after: start.before, timedOut: [] as number[] };
    for (const check of checks) {
      const snapshot = pass.after;
      await store.keep(id, `checks/${snapshot}`, snapshot);
      const content = (this.#content = await store.content(snapshot));
      this.running = { name: check.name, startedAt: Date.now() };
      this.#output = new BoundedOutput();
      this.session.announce();
      const time = { startedAt: this.running.startedAt, durationMs: Infinity };
      this.#unfinished.add(time);
      const ran = await notingGenerated(this.session, check.name, signal, () =>
        runShellCommand(check, { cwd, env, signal, output: this.#output }),
      ).finally(() => (time.durationMs = Date.now() - time.startedAt));
      this.#unfinished.delete(time);
      const { name, run } = check;
      const notFound = ran.notFound && (await this.lacksSetUp(check, snapshot));
      const n = this.results.add({ ...ran, notFound, name, run, snapshot, after: snapshot, content, turn });
      pass.numbers.push(n);
      pass.after = await folder.capture();
      if (ran.outcome === 'timed-out') pass.timedOut.push(n);
    }
    await store.keep(id, `checks/${pass.after}`, pass.after);
    return pass;
  }

  /** The last turn, if nothing but its checks has changed the files since. */
  async #turnWith(snapshot: string) {
    const [last] = this.session.timeline.lastTurns(1);
    if (!last?.post) return null;
    const store = await this.session.store();
    const content = await store.content(snapshot);
    const left = this.results.rows.some((row) => row.turn === last.n && row.content === content);
    return left || content === (await store.content(last.post)) ? last.n : null;
  }
}
