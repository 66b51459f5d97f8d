import type { DataFolder } from '../base/data-folder';
import { messageOf, Refusal } from '../base/refusal';
import { openSqlite } from '../base/sqlite';
import { setAsideIfDamaged } from './damage';
import { CORE_TABLES } from './rows';
import { migrate } from './schema';
import { Table, type TableSchema } from './table';

export function openDatabase(file: string) {
  const connection = openSqlite(file);
  try {
    migrate(connection);
    connection.exec('PRAGMA journal_mode = WAL; PRAGMA foreign_keys = ON');
  } catch (error) {
    connection.close();
    throw cannotOpen(file, error);
  }
  const close = () => {
    // So that a stopped engine leaves all its data in the one file.
    connection.exec('PRAGMA wal_checkpoint(TRUNCATE)');
    connection.close();
  };
  const tables = new Map<string, unknown>();
  const table = <Row extends object>(schema: TableSchema<Row>) => {
    if (!tables.has(schema.name)) tables.set(schema.name, new Table(connection, schema));
    return tables.get(schema.name) as Table<Row>;
  };
  return {
    projects: table(CORE_TABLES.projects),
    trust: table(CORE_TABLES.trust),
    sessions: table(CORE_TABLES.sessions),
    turns: table(CORE_TABLES.turns),
    restores: table(CORE_TABLES.restores),
    copySources: table(CORE_TABLES.copySources),
    /** For a feature's own table. */
    table,
    inTransaction: (write: () => void): void => connection.transaction(write)(),
    close,
  };
}

export type Database = ReturnType<typeof openDatabase>;

/** Opens a data folder's database, or a new one in the place of one that is damaged. */
export function openCheckedDatabase(data: DataFolder, featureTables: TableSchema[]): Database {
  try {
    setAsideIfDamaged(data, [...Object.values(CORE_TABLES), ...featureTables]);
  } catch (error) {
    throw cannotOpen(data.database, error);
  }
  return openDatabase(data.database);
}

const cannotOpen = (file: string, cause: unknown) =>
  new Refusal(`Cannot open ${file}: ${messageOf(cause)}. It was left as it is.`, { cause });
