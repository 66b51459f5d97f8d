import { changedTestsText, failed, type ChangedTests, type Gate as GateView } from '../../../shared/checks';
import type { Turn } from '../../../shared/turns';
import { Refusal } from '../../base/refusal';
import type { Session } from '../../sessions';
import { afterFailure, afterTurn, noStreak, type GateCounters } from './gate-rules';
import { verifyLogOf } from './log';
import { failuresPrompt } from './prompts';
import type { CheckedOutput } from './results';
import { trustedChecks } from './trust/trusted';

export type GateOutcome = 'off' | 'open' | 'sent-back' | 'stopped';

interface Checked {
  results: CheckedOutput[];
  /** Why the checks could not run. */
  unchecked: string | null;
  changedTests: ChangedTests | null;
}

/** Sends a session's failing checks back to its agent. */
export class Gate {
  #streak: GateCounters | null = null;
  /** The last block's prompt, until a turn has ended after it. */
  #prompt: string | null = null;

  constructor(private readonly session: Session) {}

  get on(): boolean {
    return (this.#lastEvent?.kind ?? 'gate-off') !== 'gate-off';
  }

  get view(): GateView {
    const { blocks, stopped } = this.#current;
    const { on } = this;
    const held = on && !stopped && this.session.failure;
    return { on, blocks, stopped, held: held ? 'The last turn failed, so the gate waits until one succeeds.' : null };
  }

  /** Whether it would act on the results of a turn that is done. */
  get armed(): boolean {
    return this.on && !this.#current.interrupted && !this.#current.stopped;
  }

  set(on: boolean): void {
    const { projectId } = this.session.row;
    if (on && !this.session.takesPrompts) throw new Refusal('A shell session has no agent to send a failure back to.');
    if (on) trustedChecks(this.session.context, projectId);
    if (on === this.on && !this.#current.stopped) return;
    this.#forget();
    verifyLogOf(this.session).add(on ? 'gate-on' : 'gate-off', `Turned the gate ${on ? 'on' : 'off'}`);
  }

  /** Forgets the blocks so far and any stop, and takes back a block that has not been delivered. */
  reset(): void {
    if (this.#current.stopped)
      verifyLogOf(this.session).add('gate-cleared', 'What had stopped the gate no longer holds');
    this.#forget();
  }

  /** The session is stopping. A gate that was about to act says so, since it will not do that later. */
  abandon(checking: boolean): void {
    const blocking = this.session.queue.prompts.some(({ id }) => id === this.#prompt);
    if (!this.armed || !(checking || blocking)) return;
    this.#withdraw();
    this.#stop('The session stopped before its checks had passed.');
  }

  turnEnded(turn: Turn): void {
    const promptOutcome = this.#prompt && this.session.queue.outcomeOf(this.#prompt);
    const answersBlock = !!promptOutcome && promptOutcome.kind === 'delivered' && promptOutcome.turn === turn.n;
    this.#withdraw();
    this.#update(afterTurn(this.#current, turn, answersBlock));
  }

  /** Whether it was on when the last turn ended, and has yet to let that pass or to stop. */
  awaits({ n, endedAt }: Turn): boolean {
    const turnedOn = verifyLogOf(this.session).events.findLast(({ kind }) => kind === 'gate-on');
    const wasRestored = this.session.timeline.restoreRows().some(({ afterTurn }) => afterTurn >= n);
    return this.armed && !this.#prompt && !wasRestored && !!turnedOn && turnedOn.at <= (endedAt ?? 0);
  }

  /** The commands have been trusted, so a stop for the lack of that no longer stands. Says whether there was one. */
  trusted(): boolean {
    const { events } = verifyLogOf(this.session);
    const trustAtStop = events.findLast(
      ({ kind }, index) => kind.startsWith('trust') && index < events.indexOf(this.#lastEvent!),
    );
    if (!this.#current.stopped || trustAtStop?.kind !== 'trust-lost') return false;
    this.reset();
    return true;
  }

  decide({ results, unchecked, changedTests }: Checked): GateOutcome {
    if (!this.armed) return this.#current.stopped ? 'stopped' : 'off';
    if (unchecked || results.length === 0) return this.#stop(unchecked ?? 'The project no longer has any checks.');
    const failures = results.filter(failed);
    if (failures.length === 0) {
      if (results.some(({ stale }) => stale)) return this.#stop('The files kept changing while the checks ran.');
      if (changedTests) return this.#stop(changedTestsText(changedTests));
      this.reset();
      return 'open';
    }
    const streak = afterFailure(this.#current);
    if (streak.stopped) return this.#stop(streak.stopped);
    if (!this.session.run?.terminal.running) return this.#stop('The checks fail, and the agent is not running.');
    this.#prompt = this.session.queue.addFirst(failuresPrompt(failures)).id;
    this.#update(streak);
    return 'sent-back';
  }

  get #lastEvent() {
    return verifyLogOf(this.session).events.findLast(({ kind }) => kind.startsWith('gate-'));
  }

  /** A stop that the user has not answered outlasts a restart. */
  get #current(): GateCounters {
    if (this.#streak) return this.#streak;
    const last = this.#lastEvent;
    const stands = last?.kind === 'gate-stopped' && last.afterTurn === this.session.timeline.totals.turnCount;
    return (this.#streak = { ...noStreak, stopped: stands ? last.text : null });
  }

  #forget() {
    this.#withdraw();
    this.#update({ ...noStreak, interrupted: this.#current.interrupted });
  }

  #stop(reason: string): GateOutcome {
    this.#update({ ...this.#current, stopped: reason });
    verifyLogOf(this.session).add('gate-stopped', reason);
    return 'stopped';
  }

  #withdraw() {
    const { queue } = this.session;
    if (this.#prompt && queue.prompts.some(({ id }) => id === this.#prompt)) queue.discard(this.#prompt);
    this.#prompt = null;
  }

  #update(streak: GateCounters) {
    this.#streak = streak;
    this.session.announce();
  }
}
