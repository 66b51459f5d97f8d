import Database from 'libsql';
import { statSync } from 'node:fs';
import type { StoredChart } from '../../shared/memory';
import { termsOf } from './terms';

/** Raise it with any change to the schema or to `terms.ts`. An index of another version is rebuilt. */
const VERSION = 1;
const LOCK_WAIT_MS = 60_000;

const SCHEMA = `
  CREATE TABLE files (name TEXT NOT NULL UNIQUE, stamp TEXT NOT NULL, id TEXT, chart TEXT, problem TEXT);
  CREATE INDEX filesById ON files (id);
  CREATE VIRTUAL TABLE search USING fts5 (question, details, paths, tokenize = ascii);
  CREATE TABLE terms (term TEXT PRIMARY KEY, charts INTEGER NOT NULL) WITHOUT ROWID;
  CREATE TABLE folder (stamp TEXT NOT NULL);
  INSERT INTO folder VALUES ('');
  PRAGMA user_version = ${VERSION}`;

/** Every chart has this term, so its count is the number of charts. */
const ANY = '';

/** A file in the charts' folder, as it was when it was read. */
export interface Indexed {
  name: string;
  stamp: string;
  chart: StoredChart;
}

type Row = { name: string; stamp: string; chart: string };
const parse = ({ name, stamp, chart }: Row): Indexed => ({ name, stamp, chart: JSON.parse(chart) });

const fieldsOf = ({ question, details, files }: StoredChart) =>
  [question, details, Object.keys(files).join(' ')].map(termsOf);

export const isDamage = (error: unknown) =>
  error instanceof Error && 'code' in error && /^SQLITE_(NOTADB|CORRUPT|ERROR)/.test(String(error.code));

/** A cache of the chart files, in SQLite, whose lock also makes the processes that write charts take turns. */
export class ChartIndex {
  readonly #connection: Database.Database;
  readonly #statements = new Map<string, Database.Statement>();

  readonly #inode: number;

  constructor(private readonly file: string) {
    this.#connection = new Database(file);
    this.#inode = statSync(file).ino;
    const version = () => this.#all<{ user_version: number }>('PRAGMA user_version')[0]?.user_version;
    this.#connection.exec(`PRAGMA busy_timeout = ${LOCK_WAIT_MS}; PRAGMA synchronous = OFF`);
    // Over the tables of another version this fails, which counts as damage.
    if (version() !== VERSION) this.locked(() => version() === VERSION || this.#connection.exec(SCHEMA));
  }

  /** Another process, or the user, has deleted its file. */
  get orphaned(): boolean {
    return statSync(this.file, { throwIfNoEntry: false })?.ino !== this.#inode;
  }

  close(): void {
    this.#connection.close();
  }

  locked<T>(act: () => T): T {
    if (this.#connection.inTransaction) return act();
    this.#connection.exec('BEGIN IMMEDIATE');
    try {
      return act();
    } finally {
      // The files that were written stay, so what was noted of them does too.
      if (this.#connection.inTransaction) this.#connection.exec('COMMIT');
    }
  }

  /** Of the folder, when the index last agreed with it. */
  get folderStamp(): string {
    return this.#all<{ stamp: string }>('SELECT stamp FROM folder')[0]?.stamp ?? '';
  }

  set folderStamp(stamp: string) {
    this.#run('UPDATE folder SET stamp = ?', stamp);
  }

  stamps(): Map<string, string> {
    return new Map(this.#all<Row>('SELECT name, stamp FROM files').map(({ name, stamp }) => [name, stamp]));
  }

  charts(id?: string): Indexed[] {
    const sql = 'SELECT name, stamp, chart FROM files WHERE';
    return (id ? this.#all<Row>(`${sql} id = ?`, id) : this.#all<Row>(`${sql} id IS NOT NULL`)).map(parse);
  }

  damaged(): { name: string; stamp: string; problem: string }[] {
    return this.#all('SELECT name, stamp, problem FROM files WHERE id IS NULL');
  }

  /** How many charts there are, and how many of them have each term. */
  frequencies(terms: string[]): { total: number; of: Map<string, number> } {
    const sql = 'SELECT term, charts FROM terms WHERE term IN (SELECT value FROM json_each(?))';
    const rows = this.#all<{ term: string; charts: number }>(sql, JSON.stringify([ANY, ...terms]));
    const of = new Map(rows.map(({ term, charts }) => [term, charts]));
    return { total: of.get(ANY) ?? 0, of };
  }

  /** The best charts, by BM25, that have any of the terms. */
  search(terms: string[], most: number): Indexed[] {
    if (terms.length === 0) return [];
    // A term is only letters and digits, and the quotes keep one from being an operator.
    const query = terms.map((term) => `"${term}"`).join(' OR ');
    const best = 'SELECT rowid FROM search WHERE search MATCH ? ORDER BY bm25(search, 3, 1, 1) LIMIT ?';
    return this.#all<Row>(`SELECT name, stamp, chart FROM files WHERE rowid IN (${best})`, query, most).map(parse);
  }

  add({ name, stamp, chart }: Indexed): void {
    this.remove(name);
    const fields = fieldsOf(chart);
    const insert = 'INSERT INTO files (name, stamp, id, chart) VALUES (?, ?, ?, ?)';
    const { lastInsertRowid } = this.#run(insert, name, stamp, chart.id, JSON.stringify(chart));
    const texts = fields.map((terms) => terms.join(' '));
    this.#run('INSERT INTO search (rowid, question, details, paths) VALUES (?, ?, ?, ?)', lastInsertRowid, ...texts);
    this.#count(fields, 1);
  }

  addDamaged(name: string, stamp: string, problem: string): void {
    this.remove(name);
    this.#run('INSERT INTO files (name, stamp, problem) VALUES (?, ?, ?)', name, stamp, problem);
  }

  remove(name: string): void {
    const [row] = this.#all<Row & { rowid: number }>('SELECT rowid, chart FROM files WHERE name = ?', name);
    if (!row) return;
    this.#run('DELETE FROM files WHERE rowid = ?', row.rowid);
    this.#run('DELETE FROM search WHERE rowid = ?', row.rowid);
    if (row.chart) this.#count(fieldsOf(JSON.parse(row.chart)), -1);
  }

  #count(fields: string[][], by: number) {
    const sql = `INSERT INTO terms SELECT value, ? FROM json_each(?) WHERE TRUE
      ON CONFLICT DO UPDATE SET charts = charts + excluded.charts`;
    this.#run(sql, by, JSON.stringify([ANY, ...new Set(fields.flat())]));
  }

  #all<Result>(sql: string, ...values: unknown[]): Result[] {
    return this.#prepare(sql).all(values) as Result[];
  }

  #run(sql: string, ...values: unknown[]) {
    return this.#prepare(sql).run(values);
  }

  #prepare(sql: string) {
    const statement = this.#statements.get(sql) ?? this.#connection.prepare(sql);
    this.#statements.set(sql, statement);
    return statement;
  }
}
