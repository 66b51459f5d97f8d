import { eventIterator, oc, type } from '@orpc/contract';
import { z } from 'zod';

/** Two open sessions that have changed the same files. */
export interface Overlap {
  /** Their ids, the older first. */
  sessions: [string, string];
  /** Where the two cannot be merged. */
  files: string[];
  /** What both have changed, with no conflict found. */
  merging: string[];
}

export const overlapsContract = {
  /** Sends all of them at once, and again when they change. A running turn counts once it has ended. */
  watch: oc.output(eventIterator(type<Overlap[]>())),
  /** Takes fresh snapshots first. */
  find: oc.input(z.object({ projectId: z.string().optional() })).output(type<Overlap[]>()),
};
