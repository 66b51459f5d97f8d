import { oc, type } from '@orpc/contract';
import { z } from 'zod';
import type { Check } from './checks';

/** What a project's files suggest for the keys that its `.turnwise.json` lacks. */
export interface Proposal {
  copy: string[];
  setup: string;
  checks: Check[];
  run: string | null;
  /** Stands for all of it, so that what is saved is what the user saw. */
  fingerprint: string;
}

const project = z.object({ projectId: z.string() });

export const proposalContract = {
  /** Null if the project has a set-up, nothing to install, or a user who has declined. */
  get: oc.input(project).output(type<Proposal | null>()),
  /** Saves and trusts it, unless the file holds other commands that are not trusted. `run` replaces its own. */
  adopt: oc.input(project.extend({ fingerprint: z.string(), run: z.string().trim().max(1000).nullish() })),
  decline: oc.input(project),
};
