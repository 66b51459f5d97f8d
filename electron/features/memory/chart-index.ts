import { statSync } from 'node:fs';
import type { StoredChart } from '../../../shared/memory';
import { openSqlite, type Connection, type Statement } from '../../base/sqlite';
import { sha256 } from './chart';
import { postingsOf, rowOf } from './postings';

/** Raise it with any change to the schema, `terms.ts` or `postings.ts`. An index of another version is rebuilt. */
const VERSION = 3;
const LOCK_WAIT_MS = 60_000;

const SCHEMA = `
  CREATE TABLE files (row INTEGER PRIMARY KEY, name TEXT NOT NULL UNIQUE, stamp TEXT NOT NULL, id TEXT, chart TEXT, problem TEXT);
  CREATE INDEX filesById ON files (id);
  CREATE TABLE terms (term TEXT PRIMARY KEY, postings BLOB NOT NULL);
  CREATE TABLE folder (stamp TEXT NOT NULL, charts INTEGER NOT NULL);
  INSERT INTO folder VALUES ('', 0);
  PRAGMA user_version = ${VERSION}`;

/** A file in the charts' folder, as it was when it was read. */
export interface IndexedFile {
  name: string;
  stamp: string;
  chart: StoredChart;
}

type Row = { row: number; name: string; stamp: string; chart: string };
const parse = ({ name, stamp, chart }: Row): IndexedFile => ({ name, stamp, chart: JSON.parse(chart) });

/** Also what a process meets when the file, or its journal, is deleted while in use. */
export const isDamage = (error: unknown) =>
  error instanceof Error &&
  'code' in error &&
  /^SQLITE_(NOTADB|CORRUPT|ERROR|READONLY|IOERR|CANTOPEN)/.test(String(error.code));

/** Makes processes take turns, by a lock that the system frees when its holder dies. */
export function inTurn<T>(lockFile: string, act: () => T): T {
  const lock = openSqlite(lockFile);
  try {
    lock.exec(`PRAGMA busy_timeout = ${LOCK_WAIT_MS}; BEGIN EXCLUSIVE`);
    return act();
  } finally {
    if (lock.inTransaction) lock.exec('ROLLBACK');
    lock.close();
  }
}

/** A cache of the chart files, in SQLite, whose lock also makes the processes that write charts take turns. */
export class ChartIndex {
  readonly #connection: Connection;
  readonly #statements = new Map<string, Statement>();
  /** By term. They are written as the lock is given up, so that a rebuild writes each term once. */
  readonly #pending = new Map<string, { added: number[]; removed: Set<number> }>();
  readonly #inode: number;

  constructor(private readonly file: string) {
    this.#connection = openSqlite(file);
    this.#inode = statSync(file, { throwIfNoEntry: false })?.ino ?? -1;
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
    if (this.#connection.inTransaction) this.#connection.exec('ROLLBACK');
    this.#connection.close();
  }

  locked<T>(act: () => T): T {
    if (this.#connection.inTransaction) return act();
    this.#connection.exec('BEGIN IMMEDIATE');
    try {
      return act();
    } finally {
      // The files that were written stay, so what was noted of them does too.
      this.#commit();
    }
  }

  /** Lets no writer in between the reads of `look`. */
  steady<T>(look: () => T): T {
    this.#connection.exec('BEGIN');
    try {
      return look();
    } finally {
      if (this.#connection.inTransaction) this.#connection.exec('ROLLBACK');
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

  charts(id?: string): IndexedFile[] {
    const sql = 'SELECT name, stamp, chart FROM files WHERE';
    return (id ? this.#all<Row>(`${sql} id = ?`, id) : this.#all<Row>(`${sql} id IS NOT NULL`)).map(parse);
  }

  /** The versions of one question. */
  chartsAsking(question: string): IndexedFile[] {
    return this.charts(sha256(question).slice(0, 8)).filter(({ chart }) => chart.question === question);
  }

  questions(): string[] {
    const sql = `SELECT DISTINCT chart ->> 'question' AS question FROM files WHERE id IS NOT NULL`;
    return this.#all<{ question: string }>(sql).map(({ question }) => question);
  }

  damaged(): { name: string; stamp: string; problem: string }[] {
    return this.#all('SELECT name, stamp, problem FROM files WHERE id IS NULL');
  }

  chartsAt(rows: number[]): Map<number, IndexedFile> {
    const sql = 'SELECT row, name, stamp, chart FROM json_each(?) CROSS JOIN files ON row = value';
    return new Map(this.#all<Row>(sql, JSON.stringify(rows)).map((one) => [one.row, parse(one)]));
  }

  /** How many charts there are, and a number above every row. */
  size(): { charts: number; rows: number } {
    const sql = 'SELECT charts, (SELECT ifnull(max(row), 0) + 1 FROM files) AS rows FROM folder';
    return this.#all<{ charts: number; rows: number }>(sql)[0]!;
  }

  /** Of those terms that some chart has. */
  postings(terms: string[]): Map<string, Uint32Array> {
    if (terms.length === 0) return new Map();
    const sql = 'SELECT term, postings FROM json_each(?) CROSS JOIN terms ON term = value';
    const rows = this.#all<{ term: string; postings: ArrayBuffer }>(sql, JSON.stringify([...new Set(terms)]));
    return new Map(rows.map(({ term, postings }) => [term, new Uint32Array(postings)]));
  }

  /** Pairs each term with those that add up to four letters to it. */
  completions(terms: string[]): [string, string][] {
    const sql = `SELECT value, term FROM json_each(?) CROSS JOIN terms
      ON term >= value || 'a' AND term < value || '{' AND length(term) <= length(value) + 4`;
    const rows = this.#all<{ value: string; term: string }>(sql, JSON.stringify(terms));
    return rows.map(({ value, term }) => [value, term]);
  }

  add({ name, stamp, chart }: IndexedFile): void {
    this.remove(name);
    const insert = 'INSERT INTO files (name, stamp, id, chart) VALUES (?, ?, ?, ?)';
    const row = Number(this.#run(insert, name, stamp, chart.id, JSON.stringify(chart)).lastInsertRowid);
    for (const [term, posting] of postingsOf(chart, row)) this.#pendingFor(term).added.push(posting);
    this.#run('UPDATE folder SET charts = charts + 1');
  }

  addDamaged(name: string, stamp: string, problem: string): void {
    this.remove(name);
    this.#run('INSERT INTO files (name, stamp, problem) VALUES (?, ?, ?)', name, stamp, problem);
  }

  remove(name: string): void {
    const [found] = this.#all<Row>('SELECT row, chart FROM files WHERE name = ?', name);
    if (!found) return;
    this.#run('DELETE FROM files WHERE row = ?', found.row);
    if (!found.chart) return;
    for (const term of postingsOf(JSON.parse(found.chart), found.row).keys()) {
      const pending = this.#pendingFor(term);
      pending.added = pending.added.filter((posting) => rowOf(posting) !== found.row);
      pending.removed.add(found.row);
    }
    this.#run('UPDATE folder SET charts = charts - 1');
  }

  #pendingFor(term: string) {
    if (!this.#pending.has(term)) this.#pending.set(term, { added: [], removed: new Set() });
    return this.#pending.get(term)!;
  }

  #commit() {
    try {
      if (!this.#connection.inTransaction) return;
      const stored = this.postings([...this.#pending.keys()]);
      for (const [term, { added, removed }] of this.#pending) {
        const kept = stored.get(term)?.filter((posting) => !removed.has(rowOf(posting))) ?? [];
        const postings = Buffer.from(Uint32Array.from([...kept, ...added]).buffer);
        if (postings.length > 0) this.#run('REPLACE INTO terms VALUES (?, ?)', term, postings);
        else this.#run('DELETE FROM terms WHERE term = ?', term);
      }
      this.#connection.exec('COMMIT');
    } finally {
      this.#pending.clear();
      if (this.#connection.inTransaction) this.#connection.exec('ROLLBACK');
    }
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
