import type { Step } from '../../shared/steps';
import type { Session } from '../../shared/workspace';
import { TOO_LATE, within } from '../base/deadline';
import { Refresher } from '../base/refresher';
import { messageOf } from '../base/refusal';
import { Serial } from '../base/serial';
import { atRest, betweenTurns, initialState, step, type Effect, type RecorderEvent, type TurnStart } from './recorder';
import type { FolderUser, SessionFolders } from './session-folders';
import type { Timeline } from './timeline';
import { TurnWriter, type PendingSnapshot } from './turn-writer';
import type { UnseenChangeFinder } from './unseen-change-finder';

const MAX_HOLD_MS = 5000;
const SLOW_BASELINE_MS = 200;

export interface RecordingOwner {
  /** Whether a submitted prompt may be about to start a turn. */
  expectsTurn(): boolean;
  onTurnOpened(n: number): void;
  onTurnEnded(n: number): void;
  willWrite(): Promise<void>;
  onFilesChanged(): void;
  keepLatest(snapshot: string): Promise<void>;
  onChange(): void;
}

/** Carries out the recorder's decisions for one session: takes the snapshots, and has the turns written. */
export class Recording implements FolderUser {
  state = initialState;
  openTurn: number | null = null;
  workingSince: number | null = null;
  progress: Session['progress'] = null;

  #problem: string | null = null;
  #baseline: PendingSnapshot = Promise.resolve(null);
  #post: PendingSnapshot = Promise.resolve(null);
  /** Taken at a key in a turn that is open only for its command. If that key starts a turn, this divides the two. */
  #atKey: PendingSnapshot | undefined;
  #holds = 0;
  /** Begun with an exact baseline, so that it is ahead of the agent. */
  #ignoredAtBaseline: Promise<UnseenChangeFinder | null> | undefined;
  readonly #writer: TurnWriter;
  readonly #latestWrites = new Serial();
  readonly #refresher = new Refresher(
    () => this.#mayRefresh,
    () => this.#refresh(),
  );

  constructor(
    readonly shared: SessionFolders,
    private readonly timeline: Timeline,
    private readonly owner: RecordingOwner,
  ) {
    this.#writer = new TurnWriter(shared, timeline, {
      onMissed: () => {
        this.#keepLatest(this.#capture('peek'));
        this.#refresher.request();
      },
      latestWritten: () => this.latestWritten(),
      onTurnEnded: (n) => owner.onTurnEnded(n),
      onChange: () => owner.onChange(),
    });
    shared.join(this);
  }

  get problem(): string | null {
    return this.#problem ?? this.#writer.problem;
  }

  /** Why a turn is only in memory. */
  get unsaved(): string | null {
    return this.#writer.problem;
  }

  async retryUnsaved(): Promise<void> {
    await this.#writer.retryNow();
    this.owner.onChange();
  }

  /** A turn is open, or has ended and is still being written. */
  get midTurn(): boolean {
    return this.openTurn !== null || this.#writer.busy;
  }

  get atWork(): boolean {
    return this.midTurn || this.state.agentActive;
  }

  get submitting(): boolean {
    return this.#holds > 0 || this.owner.expectsTurn();
  }

  willWrite(): Promise<void> {
    return this.owner.willWrite();
  }

  dispatch(event: RecorderEvent<PendingSnapshot>): void {
    const [state, ...effects] = step(this.state, event);
    this.state = state;
    for (const effect of effects) {
      try {
        this.#carryOut(effect, event);
      } catch (error) {
        this.#fail('A turn could not be saved', error);
      }
    }
    if (event.type === 'baseline' && effects.length > 0) {
      this.#ignoredAtBaseline = event.exact ? this.#writer.listIgnored(event.snapshot) : undefined;
    }
    this.#writer.retrySoon();
    this.owner.onChange();
  }

  noteStep({ kind, text }: Step): void {
    if (kind !== 'subagent') this.#writer.noteStep(text);
  }

  /**
   * Takes the next turn's `pre`, however long that needs. For when nothing can start before it is done.
   * `meanwhile` is called if it is slow, and may start a program that writes nothing until it gets a key.
   */
  takeBaseline(meanwhile?: () => void): Promise<void> {
    return this.#hold(async () => {
      const taking = this.shared.folder.capture().then((id) => ({ id, at: Date.now() }));
      if (meanwhile && (await within(SLOW_BASELINE_MS, taking)) === TOO_LATE) {
        // An agent that is loading may say that it works, and no baseline is kept then.
        this.dispatch({ type: 'baseline', snapshot: taking.catch(() => null), exact: false });
        meanwhile();
      }
      await taking;
      this.#problem = null;
      this.dispatch({ type: 'baseline', snapshot: taking, exact: true });
      await this.#ignoredAtBaseline;
    });
  }

  /** Takes the next turn's `pre`, then calls `submit`. No restore or check can come between the two. */
  async holdFor<T>(submit: () => T | Promise<T>, awaitsCommand = false): Promise<T> {
    if (!betweenTurns(this.state) && !awaitsCommand) return submit();
    return this.#hold(async () => {
      const snapshot = this.#capture();
      if (!betweenTurns(this.state)) this.#atKey = snapshot;
      const taken = await within(MAX_HOLD_MS, snapshot);
      this.dispatch({ type: 'baseline', snapshot, exact: taken !== TOO_LATE && taken !== null });
      return submit();
    });
  }

  async refreshBaseline(): Promise<void> {
    const snapshot = this.#capture('peek');
    await snapshot;
    // A key that came meanwhile takes its own, exact snapshot.
    if (!this.owner.expectsTurn()) this.dispatch({ type: 'baseline', snapshot, exact: false });
  }

  filesChanged(): void {
    this.#refresher.request();
    this.owner.onFilesChanged();
  }

  showProgress(progress: Session['progress']): void {
    this.progress = progress;
    this.owner.onChange();
  }

  overlapped(): void {
    if (this.openTurn) this.timeline.updateTurn(this.openTurn, { approximate: true });
  }

  async written(): Promise<void> {
    await this.#writer.drained();
    await this.#latestWrites.drained();
  }

  latestWritten(): Promise<void> {
    return this.#latestWrites.drained();
  }

  async dispose(): Promise<void> {
    await this.#refresher.stop();
    await this.#writer.stop();
    await this.written();
    this.shared.leave(this);
  }

  async #hold<T>(act: () => Promise<T>): Promise<T> {
    this.#holds++;
    try {
      await this.shared.willWrite();
      await this.shared.lock.drained();
      return await act();
    } finally {
      this.#holds--;
      this.owner.onChange();
    }
  }

  get #mayRefresh() {
    if (!betweenTurns(this.state)) return true;
    return atRest(this.state) && !this.submitting && !this.shared.lock.busy;
  }

  /** Between turns it renews the baseline; during one it shows what the turn has changed so far. */
  async #refresh() {
    if (this.openTurn && !betweenTurns(this.state)) {
      const snapshot = this.#capture('peek');
      this.#keepLatest(snapshot);
      await this.#writer.show(snapshot);
    } else {
      await this.refreshBaseline();
    }
    await this.latestWritten();
    return this.#problem === null;
  }

  #carryOut(effect: Effect<PendingSnapshot>, cause: RecorderEvent<PendingSnapshot>) {
    const n = this.openTurn;
    switch (effect.type) {
      case 'keep-baseline':
        return this.#setBaseline(effect.snapshot);
      case 'take-post': {
        // A turn that ends with no pause has been cut off by the next, which may have written already.
        const divider = cause.type === 'turn-ended' ? this.#atKey : undefined;
        if (divider) this.overlapped();
        this.#atKey = undefined;
        this.#post = divider ?? this.#capture();
        return this.#setBaseline(this.#post);
      }
      case 'open':
        return this.#open(this.timeline.addTurn(effect.start, this.shared.notCovered), effect.start);
      case 'update':
        if (n) this.timeline.updateTurn(n, effect.details);
        return;
      case 'doubt-byteless':
        return this.#writer.doubtByteless();
      case 'doubt-last-post':
        return this.timeline.updateTurn(this.timeline.totals.turnCount, { approximate: true });
      case 'close': {
        if (!n) return;
        this.openTurn = this.workingSince = null;
        return this.#writer.close(this.#post, { outcome: effect.outcome, error: effect.error });
      }
    }
  }

  #open(n: number, { approximate }: TurnStart) {
    this.openTurn = n;
    this.workingSince = Date.now();
    this.#writer.open(n, this.#baseline, approximate ? undefined : this.#ignoredAtBaseline);
    // A file counts as moved in if it is older than the last capture, which may be long ago.
    if (approximate) this.shared.folder.capture().catch(() => {});
    this.shared.noteOverlap();
    // For a turn that no key announced.
    this.shared.willWrite().catch(console.error);
    this.owner.onTurnOpened(n);
  }

  /** If the capture fails, the last good snapshot stays the baseline. */
  #setBaseline(snapshot: PendingSnapshot) {
    const before = this.#baseline;
    this.#baseline = snapshot.then((taken) => taken ?? before);
    this.#keepLatest(snapshot);
  }

  #keepLatest(snapshot: PendingSnapshot) {
    this.#latestWrites
      .run(async () => {
        const taken = await snapshot;
        if (taken) await this.owner.keepLatest(taken.id);
      })
      .catch((error) => {
        this.#fail('A snapshot could not be saved', error);
        this.#refresher.request();
      });
  }

  async #capture(how: 'capture' | 'peek' = 'capture'): PendingSnapshot {
    try {
      const id = await this.shared.folder[how]();
      this.#problem = null;
      return { id, at: Date.now() };
    } catch (error) {
      this.#fail('A snapshot failed', error);
      return null;
    }
  }

  #fail(what: string, error: unknown) {
    this.#problem = `${what}: ${messageOf(error)}`;
    this.owner.onChange();
  }
}
