import type { ForkOrigin } from '../../../shared/forks';
import { defineTable, type Database } from '../../db';
import type { Session } from '../../sessions';

export interface ForkRow extends ForkOrigin {
  sessionId: string;
  /** The parent's snapshot that it began with, and when that was taken. */
  snapshot: string;
  cutAt: number;
  /** The agent of each inherited turn. */
  agents: string[];
}

export const forksTable = defineTable<ForkRow>('forks', { agents: 'json' });

export const forkRowOf = (database: Database, sessionId: string): ForkRow | undefined =>
  database.table(forksTable).select({ sessionId })[0];

/** After a hand-over, that is not the session's own agent. */
export const agentOfTurn = ({ context, row }: Session, n: number) =>
  forkRowOf(context.database, row.id)?.agents[n - 1] ?? row.agent;
