import {
  notSetUpText,
  type ChangedTests,
  type CheckResult,
  type ChecksState,
  type Verdict,
} from '../../../shared/checks';
import type { Turn } from '../../../shared/turns';
import type { Session as SessionView } from '../../../shared/workspace';
import { Jobs } from '../../base/jobs';
import { messageOf, Refusal } from '../../base/refusal';
import { Serial } from '../../base/serial';
import { perSession, type Session } from '../../sessions';
import { logFaultOf } from '../../worktrees';
import { findCheckEdits } from './check-edits';
import { Checks } from './checks';
import { Gate, type GateOutcome } from './gate';
import { verifyLogOf } from './log';
import { changedIgnored, type CheckedOutput } from './results';
import { checksObstacle, trustedChecks } from './trust/trusted';

export interface CheckedTurn {
  turn: Turn;
  results: CheckedOutput[];
  /** Why the project's checks could not run, or did not finish. */
  unchecked: string | null;
  changedTests: ChangedTests | null;
  gate: GateOutcome;
}

export type TurnJudge = (ending: CheckedTurn, signal: AbortSignal) => Promise<void>;

/** What is still to do after a turn. It outlasts an interruption, as by a key that starts no turn. */
interface PendingVerification {
  turn: Turn;
  /** This turn, or an earlier one whose checks did not finish, changed files. */
  changed: boolean;
  /** Why the checks were given up. */
  cancelled?: string;
  ending?: CheckedTurn;
}

/** Decides when one session's checks run, and what follows a turn: the checks, then the gate, then the judge. */
class Verifier {
  readonly checks: Checks;
  readonly gate: Gate;
  judge: TurnJudge | null = null;
  #due: PendingVerification | null = null;
  /** A restore has changed the files, and the checks have yet to run on them. It too outlasts an interruption. */
  #dueAfterRestore = false;
  #lastRestore: number | null;
  /** The check run or judging under way. It ends before anything else may write to the folder. */
  readonly #turnWork = new Jobs();
  #run: Promise<void> | null = null;
  readonly #flagging = new Serial();
  readonly #followUps = new Serial();

  constructor(private readonly session: Session) {
    this.checks = new Checks(session);
    this.gate = new Gate(session);
    this.#lastRestore = session.timeline.lastRestore;
    session.addFollowUp(() => this.busy);
  }

  /** The verifier is checking or judging, or about to. */
  get busy(): boolean {
    return this.#anyDue || this.#turnWork.busy;
  }

  get verdict(): Verdict {
    return this.#run || (this.#dueAfterRestore && this.#quiet) ? 'running' : this.checks.verdict;
  }

  get state(): ChecksState {
    const { configs } = this.session.context;
    const { current: results, running, tryingTests, turns } = this.checks;
    const { projectId } = this.session.row;
    const config = configs.cached(projectId);
    return {
      config,
      verdict: this.verdict,
      results,
      running,
      tryingTests,
      changedTests: this.#run ? null : this.checks.changedTests,
      gate: this.gate.view,
      turns,
      events: verifyLogOf(this.session).events,
    };
  }

  turnEnded(turn: Turn): void {
    this.gate.turnEnded(turn);
    const { checks } = this.session.context.configs.read(this.session.row.projectId);
    if (checks.length === 0 && !this.gate.on && !this.judge) return;
    this.#flagging
      .run(async () => {
        if (checks.length === 0 || turn.files.length === 0) return;
        this.checks.results.flag(turn.n, await findCheckEdits(await this.session.store(), turn, checks));
      })
      .catch(console.error);
    const unfinished = (!!this.#due?.changed && !this.#due.ending) || this.#dueAfterRestore;
    this.#verify({ turn, changed: turn.files.length > 0 || changedIgnored(turn) || unfinished });
  }

  /** Has the gate take up the last turn, whose checks a crash or a lack of trust kept from running. */
  takeUpGate(): void {
    const [turn] = this.session.timeline.lastTurns(1);
    if (turn?.outcome === 'done' && !this.busy && this.gate.awaits(turn)) this.#verify({ turn, changed: false });
  }

  acceptTests(id: number): void {
    if (this.#run || this.checks.changedTests?.id !== id)
      throw new Refusal('The files or the results have changed since. Look at the tests again.');
    this.checks.trials.accept(id);
    this.gate.reset();
  }

  /** Runs every check now, or joins the run under way. */
  async runNow(): Promise<CheckResult[]> {
    trustedChecks(this.session.context, this.session.row.projectId);
    this.session.requireOpen();
    if (!this.#run) {
      const { shared } = await this.session.locked((session) => session.recording());
      await this.session.context.changes.until(() => !shared.users.some((user) => user.submitting && !user.atWork));
      await shared.lock.drained();
      if (!shared.quiet) throw new Refusal('A turn is running in this folder. Run the checks once it has ended.');
    }
    await this.#check().catch((error) => {
      throw error?.name === 'AbortError' ? new Refusal('The checks were cancelled.') : error;
    });
    return this.checks.current;
  }

  /** Ends a running check, and waits for that. What was due is taken up again unless a turn begins. */
  interrupt(): Promise<void> {
    return this.#turnWork.abort();
  }

  /** The same, but the checks do not run again and the gate stays silent. */
  cancel(why: string): Promise<void> {
    if (this.#due) Object.assign(this.#due, { cancelled: why, ending: undefined });
    this.#dueAfterRestore = false;
    this.session.announce();
    return this.interrupt();
  }

  /** Of the sessions in one folder, only the one that restored runs its checks, so that they do not run into each other. */
  async restored(): Promise<void> {
    const { session } = this;
    const isOwn = session.timeline.lastRestore !== this.#lastRestore;
    this.#lastRestore = session.timeline.lastRestore;
    this.gate.reset();
    await this.cancel('A restore changed the files.');
    const { status, checks } = session.context.configs.read(session.row.projectId);
    if (!isOwn || session.state === 'closed' || status !== 'trusted' || checks.length === 0) return;
    this.#dueAfterRestore = true;
    session.announce();
    void this.#followUps.run(() => this.#followUp());
  }

  async stop(): Promise<void> {
    this.gate.abandon(this.#due?.turn.outcome === 'done' && !this.#due.ending && !this.#due.cancelled);
    this.#due = null;
    this.#dueAfterRestore = false;
    this.session.announce();
    await Promise.all([this.interrupt(), this.#flagging.drained()]);
  }

  get #anyDue() {
    return !!this.#due || this.#dueAfterRestore;
  }

  get #quiet() {
    return this.session.watching?.shared.quiet ?? true;
  }

  #verify(due: PendingVerification) {
    this.#dueAfterRestore = false;
    this.#due = due;
    this.session.queue.holdBack('The last turn is still being checked.');
    void this.#followUps.run(() => this.#followUp());
  }

  async #followUp() {
    const { changes } = this.session.context;
    while (this.#anyDue) {
      await this.#flagging.drained();
      await this.session.lock.drained();
      await this.session.watching?.shared.lock.drained();
      const due = this.#due;
      if (!this.#anyDue) break;
      if (this.session.watching?.shared.lock.busy) continue;
      if (!this.#quiet) await changes.until(() => this.#quiet || !this.#anyDue);
      else if (!due) await this.#turnWork.run((signal) => this.#checkRestored(signal));
      else if ((await this.#turnWork.run((signal) => this.#follow(due, signal))) && this.#due === due) this.#due = null;
    }
    this.session.queue.letGo();
    this.session.announce();
  }

  /** Only for the verdict: no prompt waits for it, and neither the gate nor the judge hears of it. */
  async #checkRestored(signal: AbortSignal) {
    this.session.queue.letGo();
    try {
      await this.#check();
    } catch (error) {
      if (signal.aborted) return;
      this.#dueAfterRestore = false;
      if (!(error instanceof Refusal)) console.error(error);
    }
  }

  /** Says whether it came to the end, which it does even after a fault. */
  async #follow(due: PendingVerification, signal: AbortSignal): Promise<boolean> {
    try {
      due.ending ??= await this.#conclude(due, signal);
      await this.judge?.(due.ending, signal);
      return true;
    } catch (error) {
      if (!signal.aborted) logFaultOf(this.session)(error);
      return !signal.aborted;
    }
  }

  async #conclude({ turn, changed, cancelled }: PendingVerification, signal: AbortSignal): Promise<CheckedTurn> {
    if (cancelled) return { turn, results: [], unchecked: cancelled, changedTests: null, gate: 'off' };
    const { configs } = this.session.context;
    const { projectId } = this.session.row;
    const config = configs.read(projectId);
    let unchecked = checksObstacle(this.session.context, projectId);
    const done = turn.outcome === 'done' && !this.session.failure;
    // A failure may have been mended in ignored files, as by an install.
    const needed =
      done && (this.gate.armed || !!this.judge) && !['passed', 'changed-tests'].includes(this.checks.verdict);
    if (!unchecked && config.checks.length > 0 && (changed || needed)) {
      await this.#check().catch((error) => (unchecked = `The checks could not run: ${messageOf(error)}`));
    }
    signal.throwIfAborted();
    if (!done) return { turn, results: [], unchecked, changedTests: null, gate: 'off' };
    if (this.checks.verdict === 'not-set-up') unchecked ??= notSetUpText(this.checks.current);
    const found = { results: unchecked ? [] : this.checks.latest(), unchecked, changedTests: this.checks.changedTests };
    return { turn, ...found, gate: this.gate.decide(found) };
  }

  #check(): Promise<void> {
    return (this.#run ??= this.#turnWork
      .run(async (signal) => {
        const recording = this.session.watching;
        if (!recording) throw new Refusal('The session has stopped.');
        const checks = trustedChecks(this.session.context, this.session.row.projectId);
        await this.checks.run(checks, recording, signal);
        this.#dueAfterRestore = false;
        if (this.checks.verdict === 'passed') this.gate.reset();
      })
      .finally(() => {
        this.#run = null;
        this.session.announce();
      }));
  }
}

export const verifierOf = perSession((session) => new Verifier(session));

export function describeChecks(session: Session): Pick<SessionView, 'verdict' | 'gate'> {
  const verifier = verifierOf(session);
  return { verdict: session.row.closedAt === null ? verifier.verdict : 'none', gate: verifier.gate.view };
}
