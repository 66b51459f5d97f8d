import type { ForkOrigin } from '../../../shared/forks';
import { defineTable, type Database } from '../../db';

/** Where the histories of two sessions part. */
export interface Parting {
  parentId: string;
  forkId: string;
  /** The last snapshot that they share, when that was taken, and how many turns came before. */
  snapshot: string;
  at: number;
  turns: number;
}

export interface ForkRow extends ForkOrigin {
  sessionId: string;
  /** Each fork from the first session down to this one, so that it knows its relatives when those between are deleted. */
  lineage: Parting[];
  /** That first session worked in the user's own checkout. */
  beganInCheckout: boolean;
}

export const forksTable = defineTable<ForkRow>('forks', { lineage: 'json', beganInCheckout: 'boolean' });

export const forkRowOf = (database: Database, sessionId: string): ForkRow | undefined =>
  database.table(forksTable).select({ sessionId })[0];
