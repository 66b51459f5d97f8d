import Connection from 'libsql';
import type { DataFolder } from '../base/data-folder';
import { messageOf, Refusal } from '../base/refusal';
import { setAsideIfDamaged } from './damage';
import { migrate, tablesOf } from './schema';

export function openDatabase(file: string) {
  const connection = new Connection(file);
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
  return { ...tablesOf(connection), close };
}

export type Database = ReturnType<typeof openDatabase>;

/** Opens a data folder's database, or a new one in the place of one that is damaged. */
export function openCheckedDatabase(data: DataFolder): Database {
  try {
    setAsideIfDamaged(data);
  } catch (error) {
    throw cannotOpen(data.database, error);
  }
  return openDatabase(data.database);
}

const cannotOpen = (file: string, cause: unknown) =>
  new Refusal(`Cannot open ${file}: ${messageOf(cause)}. It was left as it is.`, { cause });
