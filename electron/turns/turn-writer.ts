import type { NotCovered } from '../../shared/snapshots';
import { modelAnswered, type Turn } from '../../shared/turns';
import { isDiskFull } from '../base/full-disk';
import { messageOf } from '../base/refusal';
import { Serial } from '../base/serial';
import type { TimedSnapshot } from '../snapshots';
import type { SessionFolders } from './session-folders';
import type { Timeline } from './timeline';
import { setPost, setPre } from './turn-snapshots';
import { sampleIgnored, UnseenChangeFinder } from './unseen-change-finder';

const FIRST_RETRY_MS = 1000;
const LAST_RETRY_MS = 30_000;

/** A snapshot that may still be in the making. It resolves to null if the capture fails. */
export type PendingSnapshot = Promise<TimedSnapshot | null>;

/** A turn's snapshots as they should be stored. */
interface Draft {
  n: number;
  pre: TimedSnapshot | null;
  /** If the capture at the turn's end failed, this is the last live view with the time of that end. */
  post: TimedSnapshot | null;
  /** The turn has ended, and no scan has checked `post` yet. */
  unchecked: boolean;
  /** A change that needs no bytes written may be another program's. */
  doubtsByteless?: boolean;
  outOfView: UnseenChangeFinder | null;
  found: NotCovered[];
  steps: Set<string>;
}

interface Listener {
  /** A scan has found changes that the watcher missed. */
  onMissed(): void;
  latestWritten(): Promise<void>;
  onTurnEnded(n: number): void;
  onChange(): void;
}

/** Stores the snapshots of a session's turns, in order. It never throws: what fails is tried again until it works. */
export class TurnWriter {
  readonly #queue = new Serial();
  #writes = 0;
  #draft: Draft | null = null;
  /** With why the last try failed. */
  readonly #unsaved = new Map<Draft, string>();
  #lastScan: TimedSnapshot | null = null;
  #retry: NodeJS.Timeout | undefined;
  #retryMs = FIRST_RETRY_MS;
  #stopped = false;

  constructor(
    private readonly shared: SessionFolders,
    private readonly timeline: Timeline,
    private readonly listener: Listener,
  ) {}

  /** Retries do not count, since they must not keep a turn running. */
  get busy(): boolean {
    return this.#writes > 0;
  }

  get problem(): string | null {
    return [...this.#unsaved.values()][0] ?? this.timeline.rows.problem;
  }

  drained(): Promise<void> {
    return this.#queue.drained();
  }

  /** Lists the ignored names for a turn that may start from this snapshot. */
  listIgnored(baseline: PendingSnapshot): Promise<UnseenChangeFinder | null> {
    return UnseenChangeFinder.from(this.shared, baseline, () => this.timeline.copySources.current()).catch(() => null);
  }

  /** A command of the open turn, or a file that it edited. */
  noteStep(text: string): void {
    this.#draft?.steps.add(text);
  }

  open(n: number, baseline: PendingSnapshot, ignored = this.listIgnored(baseline)): void {
    const draft: Draft = { n, pre: null, post: null, unchecked: false, outOfView: null, found: [], steps: new Set() };
    this.#draft = draft;
    // The last turn's scan may keep it waiting for its ref.
    void baseline.then((pre) => pre && this.shared.folder.retain(pre.id));
    void this.#write(async () => {
      await this.#saveUnsaved();
      draft.pre = await baseline;
      const scan = this.#lastScan;
      // What the scan gave to the last turn must not also count as this one's.
      if (draft.pre && scan && draft.pre.at <= scan.at) {
        const { id, at } = draft.pre;
        draft.pre = { id: await this.shared.folder.withMissed(draft.pre, scan.id).catch(() => id), at };
      }
      await this.#save(draft);
      draft.outOfView = await ignored;
      if (draft.outOfView) await this.timeline.copySources.replace(n, draft.outOfView.sources);
    });
  }

  doubtByteless(): void {
    if (this.#draft) this.#draft.doubtsByteless = true;
  }

  /** Shows what the open turn has changed so far. */
  async show(view: PendingSnapshot): Promise<void> {
    const draft = this.#draft;
    if (!draft) return;
    await this.#write(async () => {
      draft.post = (await view) ?? draft.post;
      await this.#save(draft);
    });
  }

  /** The turn ends whatever fails, once a full scan has checked its `post`. */
  close(ending: PendingSnapshot, patch: Pick<Turn, 'outcome' | 'error'>): void {
    const [draft, endedAt] = [this.#draft, Date.now()];
    this.#draft = null;
    if (!draft) return;
    void this.#write(async () => {
      const post = await ending;
      const view = draft.post ?? draft.pre;
      draft.post = post ?? (view && { id: view.id, at: endedAt });
      await this.#save(draft);
      if (draft.post) draft.found = await this.#findings(draft, draft.post.id);
      draft.unchecked = true;
      await this.#save(draft);
      const doubtful = !post || this.#unsaved.has(draft) || (await this.#mayHoldOthers(draft));
      await this.listener.latestWritten();
      this.timeline.updateTurn(draft.n, { ...patch, endedAt, ...(doubtful && { approximate: true }) });
      this.listener.onTurnEnded(draft.n);
    });
    this.#queue.run(() => this.#sampleLeft(draft)).catch(console.error);
  }

  /** For after anything that may have left a row waiting. */
  retrySoon(): void {
    if (!this.problem) this.#retryMs = FIRST_RETRY_MS;
    if (!this.problem || this.#retry || this.#stopped) return;
    this.#retry = setTimeout(() => {
      void this.#queue
        .run(() => this.#saveUnsaved())
        .finally(() => {
          this.#retry = undefined;
          this.retrySoon();
          this.listener.onChange();
        });
    }, this.#retryMs).unref();
    this.#retryMs = Math.min(this.#retryMs * 2, LAST_RETRY_MS);
  }

  /** Makes a last try. */
  async stop(): Promise<void> {
    this.#stopped = true;
    clearTimeout(this.#retry);
    await this.retryNow();
  }

  retryNow(): Promise<void> {
    return this.#queue.run(() => this.#saveUnsaved());
  }

  async #write(job: () => Promise<void>) {
    this.#writes++;
    await this.#queue.run(() =>
      job()
        .catch(console.error)
        .finally(() => this.#writes--),
    );
    this.retrySoon();
    this.listener.onChange();
  }

  async #saveUnsaved() {
    this.timeline.rows.flush();
    for (const draft of this.#unsaved.keys()) await this.#save(draft);
  }

  async #save(draft: Draft) {
    const { store } = this.shared;
    const [{ n }, { rows }] = [draft, this.timeline];
    try {
      if (draft.unchecked) await this.#check(draft);
      const { pre, post, found } = draft;
      const stored = this.timeline.turn(n);
      if (pre && pre.id !== stored.pre) await setPre(store, this.timeline, n, pre.id);
      const isNews = post?.id !== stored.post || pre?.id !== stored.pre || found.length > 0 || this.#unsaved.has(draft);
      if (post && isNews) await setPost(store, this.timeline, n, post.id, found);
      this.#unsaved.delete(draft);
      if (rows.unfinished.delete(n)) rows.flush();
    } catch (error) {
      if (isDiskFull(error)) rows.unfinished.add(n);
      this.#unsaved.set(draft, `Turn ${n} could not be saved: ${messageOf(error)}`);
    }
  }

  async #check(draft: Draft) {
    const { folder } = this.shared;
    const { pre, post } = draft;
    if (pre && post) {
      const scan = { id: await folder.rescan(), at: Date.now() };
      if (folder.foundUndatedWrite(pre)) this.timeline.updateTurn(draft.n, { approximate: true });
      const before = await folder.withMissedBefore(pre, scan.id);
      const after = await folder.withMissed(post, scan.id);
      draft.pre = { ...pre, id: before };
      draft.post = { ...post, id: await folder.withDeletions(before, after) };
      this.#lastScan = scan;
      if (after !== post.id) this.listener.onMissed();
    }
    draft.unchecked = false;
  }

  /** What the user copies between turns can come from an ignored file that no turn begins with. */
  async #sampleLeft({ n, post }: Draft) {
    if (!post) return;
    const { copySources } = this.timeline;
    const current = copySources.current();
    await copySources.add(n + 1, (await sampleIgnored(this.shared, post.id, current)).samples, current);
  }

  async #mayHoldOthers({ pre, post, doubtsByteless }: Draft) {
    if (!doubtsByteless || !pre || !post) return false;
    return this.shared.store.hasBytelessChange(pre.id, post.id).catch(() => true);
  }

  async #findings({ n, outOfView, steps }: Draft, post: string): Promise<NotCovered[]> {
    const earlier = this.timeline.rows.all(['notCovered']).flatMap(({ notCovered }) => notCovered);
    const worktrees = new Set(earlier.flatMap(({ path, reason }) => (reason === 'other-worktree' ? path : [])));
    const turn = this.timeline.turn(n);
    const hasRecord = steps.size > 0 || (!turn.estimated && modelAnswered(turn));
    const evidence = { steps: [...steps], isUnexplained: turn.files.length === 0 && !hasRecord };
    const found = await outOfView?.findings(post, worktrees, evidence).catch(console.error);
    const refs = await outOfView?.refChanges(post, turn.files).catch(console.error);
    if (refs) await this.timeline.copySources.addRefs(n, refs.sources).catch(console.error);
    return [...(found ?? []), ...(refs?.found ?? [])];
  }
}
