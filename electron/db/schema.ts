import type Connection from 'libsql';
import type { AttentionState } from '../features/attention/needs';
import { log } from '../base/log';
import { migrations } from './migrations';
import type { CommentRow, GoalRow, LandingRow, ProjectRow, RestoreRow, SessionRow, TurnRow, ViewedRow } from './rows';
import type { CheckEditsRow, CheckResultRow, FileDraftRow, ReviewRow, TaskRow, TrustRow, VerifyEventRow } from './rows';
import type { FileSaveRow } from './rows';
import { Table } from './table';

export function tablesOf(connection: Connection.Database) {
  return {
    projects: new Table<ProjectRow>(connection, 'projects', {}),
    sessions: new Table<SessionRow>(connection, 'sessions', {
      named: 'boolean',
      args: 'json',
      addDirs: 'json',
      ownWorktree: 'boolean',
      folderGone: 'boolean',
      onlyCopy: 'boolean',
      pinned: 'boolean',
      expired: 'boolean',
      setup: 'json',
      suspended: 'boolean',
      queued: 'json',
    }),
    turns: new Table<TurnRow>(connection, 'turns', {
      tokens: 'json',
      approximate: 'boolean',
      estimated: 'boolean',
      files: 'json',
      notCovered: 'json',
    }),
    restores: new Table<RestoreRow>(connection, 'restores', {
      request: 'json',
      files: 'json',
      undid: 'json',
      redid: 'json',
      applied: 'boolean',
      told: 'boolean',
    }),
    comments: new Table<CommentRow>(connection, 'comments', { finding: 'json' }),
    reviews: new Table<ReviewRow>(connection, 'reviews', { review: 'json' }),
    fileDrafts: new Table<FileDraftRow>(connection, 'fileDrafts', { draft: 'json' }),
    fileSaves: new Table<FileSaveRow>(connection, 'fileSaves', { saved: 'json', overwritten: 'boolean' }),
    viewed: new Table<ViewedRow>(connection, 'viewed', {}),
    trust: new Table<TrustRow>(connection, 'trust', { hadChecks: 'boolean', holds: 'boolean' }),
    checkResults: new Table<CheckResultRow>(connection, 'checkResults', {}),
    checkEdits: new Table<CheckEditsRow>(connection, 'checkEdits', { edits: 'json' }),
    verifyEvents: new Table<VerifyEventRow>(connection, 'verifyEvents', {}),
    landings: new Table<LandingRow>(connection, 'landings', {
      pushed: 'json',
      undone: 'boolean',
      turns: 'json',
      heads: 'json',
      hookEdits: 'json',
    }),
    attention: new Table<{ sessionId: string; heard: AttentionState }>(connection, 'attention', { heard: 'json' }),
    tasks: new Table<TaskRow>(connection, 'tasks', { members: 'json' }),
    goals: new Table<GoalRow>(connection, 'goals', { state: 'json' }),
  };
}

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
