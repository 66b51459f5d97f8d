import { oc, type } from '@orpc/contract';
import { z } from 'zod';
import type { SweepResult } from './closing';
import type { StoreUsage } from './workspace';

/** These routes are among those of `snapshots`. */
export const retentionContract = {
  usage: oc.output(type<StoreUsage[]>()),
  /** Expires what is due. `early` names a project whose closed, unpinned sessions expire now. `discard` names one session that goes with all that only it holds. */
  sweep: oc
    .input(
      z.object({ dryRun: z.boolean().default(false), early: z.string().optional(), discard: z.string().optional() }),
    )
    .output(type<SweepResult>()),
};
