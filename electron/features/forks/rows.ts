import type { ForkOrigin } from '../../../shared/forks';
import { defineTable, type Database } from '../../db';

export interface ForkRow extends ForkOrigin {
  sessionId: string;
  /** The parent's snapshot that it began with, and when that was taken. */
  snapshot: string;
  cutAt: number;
}

export const forksTable = defineTable<ForkRow>('forks', {});

export const forkRowOf = (database: Database, sessionId: string): ForkRow | undefined =>
  database.table(forksTable).select({ sessionId })[0];
