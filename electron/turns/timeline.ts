import { EventPublisher } from '@orpc/client';
import { isDeepStrictEqual } from 'node:util';
import type { NotCovered } from '../../shared/snapshots';
import type { Restore, TimelineEvent, Turn } from '../../shared/turns';
import { sumUsage, usageOf, type Usage } from '../../shared/usage';
import { omit } from '../base/omit';
import { Refusal } from '../base/refusal';
import type { Database, Extent, RestoreRow, TurnRow } from '../db';
import { CopySources } from './copy-sources';
import type { TurnStart } from './recorder';
import { TurnRows } from './turn-rows';
import { reversedRestores, undoneTurns } from './undone';

interface Totals {
  turnCount: number;
  added: number;
  removed: number;
}

/** One session's turns and restores, as stored. */
export class Timeline {
  readonly rows: TurnRows;
  readonly copySources: CopySources;
  readonly #events = new EventPublisher<{ event: TimelineEvent }>({ maxBufferedEvents: Infinity });
  #totals: Totals | null = null;
  #usage: Usage | null = null;
  #untold: RestoreRow[] | null = null;
  /** The last restore that was applied since the engine started. */
  lastRestore: number | null = null;

  constructor(
    private readonly database: Database,
    readonly sessionId: string,
    private readonly onChange: () => void,
  ) {
    this.rows = new TurnRows(database.turns, sessionId);
    this.copySources = new CopySources(database, sessionId);
  }

  get totals(): Totals {
    if (this.#totals) return this.#totals;
    const turns = this.rows.all(['added', 'removed', 'presence']);
    const undone = undoneTurns(this.restoreRows());
    const sum = (field: 'added' | 'removed') =>
      turns.reduce((total, turn) => total + ((turn.presence?.undone ?? undone.has(turn.n)) ? 0 : turn[field]), 0);
    return (this.#totals = { turnCount: turns.length, added: sum('added'), removed: sum('removed') });
  }

  /** Without the turns that were copied from another session, and count for that one. */
  get usage(): Usage {
    if (this.#usage) return this.#usage;
    return (this.#usage = sumUsage(this.ownTurns(['tokens', 'startedAt', 'endedAt']).map(usageOf)));
  }

  /** Those that ran in this session, and that it did not inherit. */
  ownTurns<Field extends keyof TurnRow>(fields: Field[]): Pick<TurnRow, Field>[] {
    return this.rows.all([...fields, 'inheritedFrom']).filter(({ inheritedFrom }) => !inheritedFrom);
  }

  turns(match: Partial<TurnRow> = {}): Turn[] {
    const undone = undoneTurns(this.restoreRows());
    return this.rows.matching(match).map(({ presence, ...turn }) => ({
      ...omit(turn, 'sessionId', 'bookmark', 'inheritedFrom'),
      ...(presence ?? { undone: undone.has(turn.n), partlyUndone: [] }),
    }));
  }

  /** How much of each turn is undone, with the files of a part. */
  extents(): Map<number, { extent: Extent; files: string }> {
    const logged = undoneTurns(this.restoreRows());
    return new Map(
      this.rows.all(['presence']).map(({ n, presence }) => {
        const files = presence?.partlyUndone.join('\0') ?? '';
        return [n, { extent: (presence?.undone ?? logged.has(n)) ? 'whole' : files ? 'part' : 'none', files }];
      }),
    );
  }

  /** Notes which turns a restore has taken from or put back, given the extents from before it. */
  noteExtents(n: number, before: ReturnType<Timeline['extents']>): void {
    const now = this.extents();
    const { request } = this.restoreRows().find((restore) => restore.n === n)!;
    const changed = [...before].filter(
      ([turn, was]) => !isDeepStrictEqual(was, now.get(turn)) || (request.kind === 'undo' && request.turn === turn),
    );
    const extentsBefore = Object.fromEntries(changed.map(([turn, { extent }]) => [turn, extent]));
    this.database.restores.update({ sessionId: this.sessionId, n }, { extentsBefore });
    this.#untold = null;
    this.onChange();
  }

  lastTurns(most: number): Turn[] {
    const { turnCount } = this.totals;
    const length = Math.min(most, turnCount);
    return Array.from({ length }, (_, index) => this.turn(turnCount - length + index + 1));
  }

  turn(n: number): Turn {
    const [turn] = this.turns({ n });
    if (turn) return turn;
    const { turnCount } = this.totals;
    throw new Refusal(
      `There is no turn ${n}. ${turnCount ? `The last one is turn ${turnCount}.` : 'This session has no turns yet.'}`,
    );
  }

  turnSpans(): Pick<TurnRow, 'n' | 'pre' | 'post' | 'files'>[] {
    return this.rows.all(['pre', 'post', 'files']);
  }

  addTurn(start: TurnStart, notCovered: NotCovered[]): number {
    const n = this.totals.turnCount + 1;
    this.rows.put({
      ...start,
      sessionId: this.sessionId,
      n,
      ownWords: null,
      reply: '',
      startedAt: Date.now(),
      endedAt: null,
      model: null,
      tokens: null,
      outcome: 'running',
      error: null,
      files: [],
      added: 0,
      removed: 0,
      otherChanges: [],
      notCovered,
      pre: null,
      post: null,
      presence: null,
      bookmark: null,
      inheritedFrom: null,
    });
    this.#publish({ type: 'turn', turn: this.turn(n) });
    return n;
  }

  updateTurn(n: number, patch: Partial<TurnRow>): void {
    const given = Object.entries(patch).filter(([, value]) => value !== undefined);
    const [row] = this.rows.matching({ n });
    if (!row || given.length === 0) return;
    this.rows.put({ ...row, ...Object.fromEntries(given) });
    if (patch.presence !== undefined) this.#untold = null;
    if (patch.tokens ?? patch.endedAt) this.#usage = null;
    this.#publish({ type: 'turn', turn: this.turn(n) });
  }

  restoreRows(): RestoreRow[] {
    return this.database.restores.select({ sessionId: this.sessionId, applied: true });
  }

  restores(): Restore[] {
    const rows = this.restoreRows();
    const reversed = reversedRestores(rows);
    return rows.map(({ n, request, title, at, afterTurn, files, safety, result }) => {
      return { n, request, title, at, afterTurn, files, safety, result, reversed: reversed.has(n) };
    });
  }

  nextRestoreNumber(): number {
    return (this.database.restores.select({ sessionId: this.sessionId }, ['n']).at(-1)?.n ?? 0) + 1;
  }

  /** Noted before the first write, so that a crash cannot leave a restore that nobody can reverse. */
  planRestore(restore: Omit<RestoreRow, 'sessionId' | 'applied' | 'told' | 'extentsBefore' | 'presence'>): void {
    this.database.restores.insert({
      ...restore,
      sessionId: this.sessionId,
      applied: false,
      told: false,
      extentsBefore: {},
      presence: null,
    });
  }

  setPickPresence(n: number, presence: RestoreRow['presence']): void {
    this.database.restores.update({ sessionId: this.sessionId, n }, { presence });
  }

  markApplied(n: number): void {
    this.database.restores.update({ sessionId: this.sessionId, n }, { applied: true });
    this.lastRestore = n;
    this.#untold = null;
    this.#publish(this.#everything());
  }

  /** The restores of which the agent has not heard. It is a new array whenever their effect may have changed. */
  get untold(): RestoreRow[] {
    return (this.#untold ??= this.restoreRows().filter(({ told, request }) => !told && request.kind !== 'rescue'));
  }

  markTold(): void {
    this.database.restores.update({ sessionId: this.sessionId, applied: true }, { told: true });
    this.#untold = null;
    this.onChange();
  }

  /** For after turns and restores have been written to the database by other means. */
  reload(): void {
    this.#usage = this.#untold = null;
    this.#publish(this.#everything());
  }

  async *watch(signal?: AbortSignal): AsyncGenerator<TimelineEvent> {
    const later = this.#events.subscribe('event', { signal });
    try {
      yield this.#everything();
      yield* later;
    } finally {
      await later.return(null);
    }
  }

  #everything(): TimelineEvent {
    return { type: 'all', turns: this.turns(), restores: this.restores() };
  }

  #publish(event: TimelineEvent) {
    this.#totals = null;
    this.#events.publish('event', event);
    this.onChange();
  }
}
