import { messageOf } from '../base/refusal';
import type { Database, TurnRow } from '../db';

/** One session's rows in the table of turns. A row that the database refuses, as on a full disk, waits in memory. */
export class TurnRows {
  /** Why rows are waiting. */
  problem: string | null = null;
  /** By turn number. */
  readonly #waiting = new Map<number, TurnRow>();
  /** The turns whose snapshots have found no room. They are stored as running, so that the next start completes them. */
  readonly unfinished = new Set<number>();

  constructor(
    private readonly table: Database['turns'],
    private readonly sessionId: string,
  ) {}

  all<Field extends keyof TurnRow>(fields: Field[]): Pick<TurnRow, Field | 'n'>[] {
    return this.#withWaiting(this.table.select({ sessionId: this.sessionId }, [...fields, 'n']));
  }

  matching(match: Partial<TurnRow>): TurnRow[] {
    const rows = this.#withWaiting(this.table.select({ ...match, sessionId: this.sessionId }));
    const wanted = Object.entries(match) as [keyof TurnRow, unknown][];
    return rows.filter((row) => wanted.every(([field, value]) => row[field] === value));
  }

  put(row: TurnRow): void {
    this.#waiting.set(row.n, row);
    this.flush();
  }

  /** Stores the rows that wait. It goes in order, since the table lists turns as they were inserted. */
  flush(): void {
    try {
      for (const { sessionId, n, ...rest } of [...this.#waiting.values()].sort((a, b) => a.n - b.n)) {
        const isUnfinished = this.unfinished.has(n);
        this.table.put({ sessionId, n }, isUnfinished ? { ...rest, outcome: 'running' } : rest);
        if (!isUnfinished) this.#waiting.delete(n);
      }
      this.problem = null;
    } catch (error) {
      this.problem = `Turn ${Math.min(...this.#waiting.keys())} could not be saved: ${messageOf(error)}`;
    }
  }

  #withWaiting<Row extends { n: number }>(stored: Row[]): (Row | TurnRow)[] {
    if (this.#waiting.size === 0) return stored;
    return [...stored.filter(({ n }) => !this.#waiting.has(n)), ...this.#waiting.values()].sort((a, b) => a.n - b.n);
  }
}
