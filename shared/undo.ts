import { oc, type } from '@orpc/contract';
import { z } from 'zod';
import type { CheckResult } from './checks';
import type { Resolutions } from './snapshots';
import { restoreChoices } from './turns';

/** How one check fares on a restore's result. */
export interface TriedCheck {
  name: string;
  /**
   * `breaks`: it passes on the files as they are now, and fails on the result. `fails-already`: it fails on both.
   * `unknown`: it fails in the scratch folder even on the present files, but passes in the session's folder, or has not
   * run there and may need build output that the scratch folder lacks.
   */
  verdict: 'passes' | 'breaks' | 'fails-already' | 'unknown';
  outcome: CheckResult['outcome'];
  /** Of the run on the result. Empty if that passed. */
  output: string;
}

export interface Resolved {
  /** The agent's id. */
  agent: string;
  agentName: string;
  /** Those that were given, and the agent's. */
  resolutions: Resolutions;
  /** The agent was not asked, since its last answer was for the same conflicts. */
  reused: boolean;
}

const session = z.object({ sessionId: z.string() });
const snapshot = z.string().regex(/^[0-9a-f]{40}$/);

export const undoContract = {
  /**
   * Runs the trusted checks on a preview's `result`, in a scratch folder. It takes no lock, and ends when the call is
   * cancelled. Refused if the project has no trusted checks.
   */
  check: oc.input(session.extend({ safety: snapshot, result: snapshot })).output(type<TriedCheck[]>()),
  /** Has a read-only agent settle a restore's conflicts. The answer is `resolutions` with its own added, to preview. */
  resolve: oc
    .input(
      session.extend({
        ...restoreChoices.omit({ side: true }).shape,
        agent: z.string().optional(),
        /** Takes the agent's last answer if that was for the same conflicts. */
        reuse: z.boolean().default(false),
      }),
    )
    .output(type<Resolved>()),
};
