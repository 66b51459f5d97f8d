import type Connection from 'libsql';
import { log } from '../base/log';
import { migrations } from './migrations';

export function requireKnown(version: number): void {
  if (version <= migrations.length) return;
  log`the database has format ${version}, and this version knows ${migrations.length}`;
  throw new Error('a newer Turnwise wrote it, so update Turnwise');
}

/** Each migration happens wholly or not at all. */
export function migrate(connection: Connection.Database, upTo = migrations.length): void {
  const { user_version: version } = connection.prepare('PRAGMA user_version').get() as { user_version: number };
  requireKnown(version);
  for (const [index, sql] of migrations.entries()) {
    if (index >= version && index < upTo) connection.exec(`BEGIN; ${sql}; PRAGMA user_version = ${index + 1}; COMMIT`);
  }
}
