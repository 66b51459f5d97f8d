import { openSqlite, type Connection, type Statement } from '../../base/sqlite';

/** A turn, or with `n` 0 a session's name. */
export interface Entry {
  sessionId: string;
  n: number;
}

const SCHEMA = `
  PRAGMA journal_mode = WAL;
  PRAGMA synchronous = NORMAL;
  CREATE TABLE IF NOT EXISTS entries (
    id        INTEGER PRIMARY KEY,
    sessionId TEXT NOT NULL,
    n         INTEGER NOT NULL,
    stamp     TEXT NOT NULL,
    UNIQUE (sessionId, n)
  ) STRICT;
  CREATE VIRTUAL TABLE IF NOT EXISTS terms USING fts5(text, content='', contentless_delete=1, detail=none, tokenize=ascii);`;

/** Which entries have which terms. It holds nothing that the database does not, so it is a file of its own. */
export class WordIndex {
  readonly #connection: Connection;
  readonly #statements = new Map<string, Statement>();

  constructor(file: string) {
    this.#connection = openSqlite(file);
    try {
      this.#connection.exec(SCHEMA);
    } catch (error) {
      this.close();
      throw error;
    }
  }

  /** `stamp` says which state of an entry the index has. */
  stamps(sessionId: string): Map<number, string> {
    const rows = this.#all<{ n: number; stamp: string }>('SELECT n, stamp FROM entries WHERE sessionId = ?', sessionId);
    return new Map(rows.map(({ n, stamp }) => [n, stamp]));
  }

  sessionIds(): string[] {
    return this.#all<Entry>('SELECT DISTINCT sessionId FROM entries').map(({ sessionId }) => sessionId);
  }

  put({ sessionId, n }: Entry, stamp: string, terms: string[]): void {
    const upsert =
      'INSERT INTO entries (sessionId, n, stamp) VALUES (?, ?, ?) ON CONFLICT DO UPDATE SET stamp = excluded.stamp RETURNING id';
    const { id } = this.#all<{ id: number }>(upsert, sessionId, n, stamp)[0]!;
    this.#prepare('INSERT OR REPLACE INTO terms (rowid, text) VALUES (?, ?)').run([BigInt(id), terms.join(' ')]);
  }

  remove(sessionId: string): void {
    this.inTransaction(() => {
      this.#prepare('DELETE FROM terms WHERE rowid IN (SELECT id FROM entries WHERE sessionId = ?)').run([sessionId]);
      this.#prepare('DELETE FROM entries WHERE sessionId = ?').run([sessionId]);
    });
  }

  inTransaction(write: () => void): void {
    this.#connection.transaction(write)();
  }

  /** The entries with all of `terms`, the last indexed first. They are read only as far as they are wanted. */
  *matching(terms: string[], pageSize: number): Generator<Entry> {
    const query = terms.map((term) => `"${term}"`).join(' ');
    const sql = `SELECT id, sessionId, n FROM terms JOIN entries ON id = terms.rowid
      WHERE terms MATCH ? AND terms.rowid < ? ORDER BY terms.rowid DESC LIMIT ?`;
    for (let before = Number.MAX_SAFE_INTEGER; ;) {
      const page = this.#all<Entry & { id: number }>(sql, query, BigInt(before), BigInt(pageSize));
      yield* page;
      if (page.length < pageSize) return;
      before = page.at(-1)!.id;
    }
  }

  close(): void {
    this.#connection.close();
  }

  #all<Row>(sql: string, ...values: unknown[]) {
    return this.#prepare(sql).all(values) as Row[];
  }

  #prepare(sql: string) {
    return this.#statements.get(sql) ?? this.#statements.set(sql, this.#connection.prepare(sql)).get(sql)!;
  }
}
