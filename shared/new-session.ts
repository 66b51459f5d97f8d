import { z } from 'zod';
import { itemNumber } from './forge';
import { argumentText, MAX_PROMPT_LENGTH, pathText, refText, textUpTo } from './limits';
import { agentChoice } from './settings';

export const name = z
  .string()
  .trim()
  .min(1, 'A name cannot be empty.')
  .max(200, 'A name can have at most 200 characters.');
export const text = textUpTo(MAX_PROMPT_LENGTH, 'A prompt');
export const prompt = text.regex(/\S/, 'The prompt is empty.');

/** Adds to a prompt the request to run the project's checks. */
export const verify = z.boolean().optional();

export const newSession = z.object({
  projectId: z.string(),
  agent: z.string(),
  name: name.optional(),
  base: refText.min(1).optional(),
  /** A local or remote branch to work on, or else the name for a new one. */
  branch: refText.min(1).optional(),
  /** A pull request whose branch to work on, or an issue that the session's pull request is to close. */
  pr: itemNumber.optional(),
  issue: itemNumber.optional(),
  /** The agent's own id of a conversation to go on with. */
  conversation: z
    .string()
    .regex(/^\w[\w-]{0,199}$/, 'That is no conversation’s id.')
    .optional(),
  worktree: z.boolean().default(true),
  /** Any folder of any of the project's checkouts. The agent starts in the same folder of its worktree. */
  folder: pathText.min(1).optional(),
  /** Copies the checkout's uncommitted changes into the worktree. */
  withChanges: z.boolean().optional(),
  prompt: prompt.optional(),
  /** Leaves the prompt in the queue until the user has read and released it. */
  draft: z.boolean().optional(),
  verify,
  ...agentChoice.shape,
  args: z.array(argumentText).default([]),
  addDirs: z.array(pathText).default([]),
});
export type NewSession = z.infer<typeof newSession>;
