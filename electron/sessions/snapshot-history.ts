import { isAbsolute } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import type { FileChange } from '../../shared/snapshots';
import { Serial } from '../base/serial';
import { HistoryCache, type History, type Presence, type RestoreMove, type Span } from '../snapshots';
import type { RestoreRow, TurnPresence } from '../db';
import { standingPicks, undoneTurns } from '../turns';
import { logFaultOf, noteIncoming } from '../worktrees';
import type { Session } from './session';
import { goneIn, historyOf } from './spans';

/** A session's history as the store reads it, and what follows from that: which turns the files still hold. */
export class SnapshotHistory {
  readonly #cache = new HistoryCache();
  readonly #pickCache = new HistoryCache();
  readonly #updates = new Serial();
  /** What the turns' states were last worked out from. */
  #basis = '';
  /** The spans whose merges have been noted, as the end of each by its start. */
  readonly #noted = new Map<string, string>();
  /** The running turn and its commits, as last noted. */
  #running = '';

  constructor(private readonly session: Session) {}

  /** Each span is also the move that takes it back. A null `now` ends with the last turn or restore. */
  until(now: string | null): History & { spans: (Span & RestoreMove)[] } {
    const { timeline } = this.session;
    const turns = new Map(
      timeline.rows
        .all(['notCovered', 'startedAt'])
        .map((turn) => [turn.n, { gone: goneIn(turn), startedAt: turn.startedAt }]),
    );
    const spans = historyOf(this.session, now).map(({ from: pre, to: post, by }) => ({
      pre,
      post,
      by,
      ...(by.kind === 'restore' && { oops: true }),
      ...(by.kind === 'turn' && turns.get(by.n)),
    }));
    return { spans, root: this.session.row.cwd, cache: this.#cache };
  }

  /**
   * What the session itself has changed up to a snapshot, and its start with all that came in from elsewhere.
   * `most` is that of `Store.changes`.
   */
  async ownChanges(now: string, most?: number): Promise<{ start: string; changes: FileChange[] }> {
    const { cwd, first, createdAt } = this.session.row;
    const [store, pre] = [await this.session.store(), first ?? now];
    const start = await store.ownStart(
      cwd,
      { spans: [], cache: this.#cache },
      { pre, post: now, startedAt: createdAt },
    );
    const all = await store.changes(pre, now, most);
    if (start === pre) return { start, changes: all };
    const inExtraFolders = all.filter(({ path }) => isAbsolute(path));
    return { start, changes: [...(await store.changes(start, now, most)), ...inExtraFolders] };
  }

  /** A turn's start, with all that it pulled or merged. Where git can no longer tell, none of it counts as the turn's. */
  async ownStart(turn: Omit<Span, 'by'>): Promise<string> {
    const store = await this.session.store();
    if ((await store.head(turn.pre)) === (await store.head(turn.post))) return turn.pre;
    return store.ownStart(this.session.row.cwd, { spans: [], cache: this.#cache }, turn).catch(() => turn.post);
  }

  /** Marks the turns that a snapshot, by default the newest, lacks, in whole or in part. A failure leaves the marks as they were. */
  update(now?: string | null): Promise<void> {
    return this.#updates.run(() => this.#update(now ?? this.session.row.latest)).catch(logFaultOf(this.session));
  }

  drained(): Promise<void> {
    return this.#updates.drained();
  }

  async #update(now: string | null) {
    const { session } = this;
    const { row, timeline } = session;
    if (!now || row.expired) return;
    if (session.atWork) return this.#noteRunningTurn(now);
    const history = this.until(now);
    await this.#noteIncoming(history.spans).catch(logFaultOf(session));
    const restores = timeline.restoreRows();
    const hasPicks = restores.some(({ picked }) => picked);
    if (timeline.totals.turnCount === 0 && !hasPicks) return;
    const basis = `${history.spans.length} ${now}`;
    if (basis === this.#basis) return;
    const logged = undoneTurns(restores);
    const found = await this.#presence(history, now, logged);
    for (const { n, presence: before } of timeline.rows.all(['presence'])) {
      let presence = judge(found.get(n), logged.has(n));
      if (presence?.undone && (await this.#hasOtherChanges(n, now)))
        presence = { undone: false, partlyUndone: [...found.get(n)!.goneIn].sort() };
      if (!isDeepStrictEqual(presence, before)) timeline.updateTurn(n, { presence });
    }
    if (hasPicks) await this.#judgePicks(history.spans, now, restores);
    this.#basis = basis;
  }

  async #noteIncoming(spans: Span[]) {
    if (!this.session.row.ownWorktree) return;
    for (const span of spans) {
      if (span.by.kind === 'restore' || this.#noted.get(span.pre) === span.post) continue;
      await noteIncoming(this.session, span, this.#cache);
      this.#noted.set(span.pre, span.post);
    }
  }

  /** The repository may be gone before the turn ends. Edits alone bring nothing in, so only a move of HEAD is noted. */
  async #noteRunningTurn(post: string) {
    const { session } = this;
    const [turn] = session.timeline.lastTurns(1);
    if (!session.row.ownWorktree || turn?.outcome !== 'running' || !turn.pre) return;
    const { n, pre, startedAt } = turn;
    const { head, merging } = await (await session.store()).position(post);
    const running = `${n} ${head} ${merging}`;
    if (running === this.#running) return;
    this.#running = running;
    await noteIncoming(session, { pre, post, startedAt, by: { kind: 'turn', n } }, this.#cache, true);
  }

  /** Whether some of a turn's changes that no diff shows are still there. */
  async #hasOtherChanges(n: number, now: string): Promise<boolean> {
    const { pre, otherChanges } = this.session.timeline.turn(n);
    if (!pre || otherChanges.length === 0) return false;
    const own = new Set(otherChanges.map((change) => JSON.stringify(change)));
    return (await (await this.session.store()).otherChanges(pre, now)).some((change) =>
      own.has(JSON.stringify(change)),
    );
  }

  /** To the session's own turns a pick is a restore. Here it is a turn, under its restore's number made negative. */
  async #judgePicks(all: Span[], now: string, restores: RestoreRow[]) {
    const picks = restores.filter(({ picked }) => picked);
    const spans = all.map((span): Span => {
      const isPick = span.by.kind === 'restore' && picks.some(({ n }) => n === span.by.n);
      return isPick ? { ...span, by: { kind: 'turn', n: -span.by.n } } : span;
    });
    const standing = standingPicks(restores);
    const logged = new Set(picks.flatMap(({ n }) => (standing.has(n) ? [] : -n)));
    const found = await this.#presence({ spans, cache: this.#pickCache }, now, logged);
    for (const { n, presence: before } of picks) {
      const presence = judge(found.get(-n), logged.has(-n));
      if (!isDeepStrictEqual(presence, before)) this.session.timeline.setPickPresence(n, presence);
    }
  }

  async #presence(history: History, now: string, logged: Set<number>): Promise<Map<number, Presence>> {
    const firstTurn = history.spans.findIndex(({ by }) => by.kind === 'turn');
    if (firstTurn < 0 || firstTurn === history.spans.length - 1) return new Map();
    const store = await this.session.store();
    return store.withHistory(this.session.row.cwd, history, now, (rehearsal) => rehearsal.presence(logged));
  }
}

/** Null where the files say nothing that the log of restores does not. */
function judge(presence: Presence | undefined, isLogged: boolean): TurnPresence | null {
  if (!presence) return null;
  const { fates, goneIn: files } = presence;
  const isLeft = fates.has('present') || (fates.has('unproven') && !isLogged);
  const undone = !isLeft && (fates.has('gone') || isLogged);
  const partlyUndone = undone ? [] : [...files].sort();
  return undone === isLogged && partlyUndone.length === 0 ? null : { undone, partlyUndone };
}
