import {
  copyFileSync,
  existsSync,
  mkdirSync,
  mkdtempSync,
  renameSync,
  rmSync,
  statSync,
  truncateSync,
  writeFileSync,
} from 'node:fs';
import path from 'node:path';
import type { DataFolder } from '../base/data-folder';
import { log } from '../base/log';
import { openSqlite, type Connection } from '../base/sqlite';
import { migrations } from './migrations';
import { migrate, requireKnown } from './schema';
import type { TableSchema } from './table';

/** The database comes last, so that its log is never left behind for a new one. */
const SUFFIXES = ['-wal', '-shm', '-journal', ''];
/** A session that lacked some of its turns would use their numbers again, and so replace their snapshots. */
const HISTORY = ['sessions', 'turns', 'restores'];
const PAGE_BYTES = 4096;
/** Without it, SQLite reads nothing of a file that is shorter than its header says. */
const READ_CUT_FILES = 'PRAGMA writable_schema = ON;';

const sizeOf = (file: string) => statSync(file, { throwIfNoEntry: false })?.size ?? 0;
const rows = <Row>(connection: Connection, sql: string) => connection.prepare(sql).all() as Row[];
const versionOf = (connection: Connection) =>
  rows<{ user_version: number }>(connection, 'PRAGMA old.user_version')[0]?.user_version ?? 0;

/** A full disk or a missing permission is no reason to set anything aside. */
function ifDamage<T>(act: () => T, otherwise: T): T {
  try {
    return act();
  } catch (error) {
    if (/^SQLITE_(NOTADB|CORRUPT|ERROR|CONSTRAINT)/.test(String((error as { code?: string }).code))) return otherwise;
    throw error;
  }
}

/** Replaces a damaged database with what can be read of it. Throws if a newer version wrote it. */
export function setAsideIfDamaged(data: DataFolder, tables: TableSchema[]): void {
  const work = path.join(data.scratch, 'database');
  rmSync(work, { recursive: true, force: true });
  mkdirSync(work, { recursive: true, mode: 0o700 });
  if (!isSound(data, work, tables)) setAside(data, work, tables);
  rmSync(work, { recursive: true, force: true });
}

function isSound({ database: file, snapshots }: DataFolder, work: string, tables: TableSchema[]): boolean {
  const hasLog = sizeOf(`${file}-wal`) > 0;
  // The first start can also leave an empty file, but no snapshots.
  if (sizeOf(file) === 0) return !hasLog && !(existsSync(file) && existsSync(snapshots));
  const check = (connection: Connection) => {
    const version = versionOf(connection);
    requireKnown(version);
    const [verdict] = rows<{ integrity_check: string }>(connection, 'PRAGMA old.integrity_check(1)');
    return (
      version > 0 && verdict?.integrity_check === 'ok' && tablesIn(connection).every(hasWholeJson(connection, tables))
    );
  };
  // Merely reading a database writes its log into it.
  const checked = hasLog || sizeOf(file) % PAGE_BYTES > 0 ? copy(file, work) : file;
  return ifDamage(() => attached(checked, check), false);
}

function setAside(data: DataFolder, work: string, tables: TableSchema[]) {
  const fresh = path.join(work, 'salvaged.db');
  const lost = salvage(copy(data.database, work), fresh, tables);
  const folder = path.join(data.damaged, new Date().toISOString().replaceAll(':', '-'));
  mkdirSync(folder, { recursive: true, mode: 0o700 });
  const outcome =
    lost?.includes('sessions') === false
      ? `Your sessions and turns were recovered, and pinned so that none expires.${lost.length > 0 ? ` These records were not: ${lost.join(', ')}.` : ''}`
      : `Its sessions could not be recovered, but your work is untouched: their branches are in your repositories, their worktrees in ${data.worktrees} and their snapshots in ${data.snapshots}.`;
  const notice = `Turnwise's database was damaged, and has been moved to ${folder}. ${outcome} To end this message, delete ${data.damageNotice}.\n`;
  writeFileSync(data.damageNotice, notice, { flush: true });
  for (const file of SUFFIXES.map((suffix) => data.database + suffix).filter(existsSync)) {
    renameSync(file, path.join(folder, path.basename(file)));
  }
  if (lost) renameSync(fresh, data.database);
  if (lost) log`set a damaged database aside, and salvaged all but ${lost.length} tables`;
  else log`set an unreadable database aside`;
}

/** Copies each table that is whole. Returns the others, or null if nothing can be read. */
function salvage(damaged: string, fresh: string, tables: TableSchema[]): string[] | null {
  const fill = (connection: Connection) => {
    const version = versionOf(connection);
    if (version < 1 || version > migrations.length) return null;
    const empty = openSqlite(':memory:');
    migrate(empty, version);
    empty.exec(`VACUUM INTO ${quoted(fresh)}`);
    empty.close();
    connection.exec(`ATTACH ${quoted(fresh)} AS fresh; PRAGMA foreign_keys = OFF`);
    try {
      return copyTables(connection, tables);
    } finally {
      connection.exec('DETACH fresh');
    }
  };
  return ifDamage(() => attached(damaged, fill, READ_CUT_FILES), null);
}

function copyTables(connection: Connection, tables: TableSchema[]): string[] {
  const all = tablesIn(connection, 'fresh');
  const copied = (table: string) => {
    if (!hasWholeJson(connection, tables)(table)) return false;
    connection.exec(`INSERT INTO fresh.${table} SELECT * FROM old.${table} NOT INDEXED ORDER BY rowid`);
    return true;
  };
  const lost = all.filter((table) => !ifDamage(() => copied(table), false));
  const parents = rows<{ table: string }>(connection, 'PRAGMA fresh.foreign_key_list(sessions)');
  const needed = [...HISTORY, ...parents.map(({ table }) => table)];
  if (lost.some((table) => needed.includes(table))) {
    lost.push('sessions');
    connection.exec('DELETE FROM fresh.sessions');
  }
  for (const { table, rowid } of rows<{ table: string; rowid: number }>(connection, 'PRAGMA fresh.foreign_key_check')) {
    connection.exec(`DELETE FROM fresh.${table} WHERE rowid = ${rowid}`);
  }
  connection.exec('UPDATE fresh.sessions SET pinned = NOT expired');
  return lost;
}

const tablesIn = (connection: Connection, schema = 'old') =>
  rows<{ name: string }>(connection, `SELECT name FROM ${schema}.sqlite_schema WHERE type = 'table'`).map(
    ({ name }) => name,
  );

/** SQLite's own check does not look inside a value. */
function hasWholeJson(connection: Connection, tables: TableSchema[]) {
  return (table: string) => {
    const encodings = tables.find(({ name }) => name === table)?.encodings ?? {};
    const json = Object.keys(encodings).filter((column) => encodings[column] === 'json');
    if (json.length === 0) return true;
    const present = rows<{ name: string }>(connection, `PRAGMA old.table_info(${table})`).map(({ name }) => name);
    const broken = json.filter((column) => present.includes(column)).map((column) => `NOT json_valid(${column})`);
    return (
      rows(connection, `SELECT 1 FROM old.${table} WHERE ${['FALSE', ...broken].join(' OR ')} LIMIT 1`).length === 0
    );
  };
}

/** Reads a file as `old`. Detaching lets go of it at once, which closing does not, and Windows needs for a rename. */
function attached<T>(file: string, read: (connection: Connection) => T, before = ''): T {
  const connection = openSqlite(':memory:');
  try {
    connection.exec(`${before} ATTACH ${quoted(file)} AS old`);
    try {
      return read(connection);
    } finally {
      connection.exec('DETACH old');
    }
  } finally {
    connection.close();
  }
}

function copy(file: string, work: string): string {
  const target = path.join(mkdtempSync(path.join(work, 'copy-')), 'turnwise.db');
  for (const suffix of ['', '-wal']) if (existsSync(file + suffix)) copyFileSync(file + suffix, target + suffix);
  // SQLite would fill a part of a page with zeros, and could take those for values.
  if (existsSync(target)) truncateSync(target, sizeOf(target) - (sizeOf(target) % PAGE_BYTES));
  return target;
}

const quoted = (text: string) => `'${text.replaceAll("'", "''")}'`;
