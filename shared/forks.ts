import { oc, type } from '@orpc/contract';
import { z } from 'zod';
import { MAX_PROMPT_LENGTH, textUpTo } from './limits';
import { agentChoice } from './settings';
import { MAX_TASK_AGENTS } from './tasks';
import { turnNumber } from './turns';
import type { Session } from './workspace';

/** Where a session was forked from. The parent may have been deleted since. */
export interface ForkOrigin {
  parentId: string;
  parentName: string;
  /** How many turns it inherited. */
  turns: number;
  /** What its agent knows of those: a copy of its own conversation, a brief, or nothing because none was needed. */
  conversation: 'copied' | 'brief' | 'none';
}

/** A conversation in one of the project's checkouts that no session began. */
export interface EarlierConversation {
  id: string;
  agent: string;
  /** Its first prompt, or the agent's own name for it. */
  title: string;
  folder: string;
  updatedAt: number;
}

/** A brief and a prompt go as one. */
const half = (what: string) => textUpTo(MAX_PROMPT_LENGTH / 2 - 1000, what);
const prompt = half('A prompt').regex(/\S/, 'The prompt is empty.');

const turn = z.object({ sessionId: z.string(), turn: turnNumber });
const cut = turn.extend({ before: z.boolean().default(false) });

const newFork = cut.extend({
  /** Another agent than the parent's gets a brief. */
  agent: z.string().optional(),
  ...agentChoice.shape,
  name: textUpTo(200, 'A name').trim().min(1, 'A name cannot be empty.').optional(),
  prompt: prompt.optional(),
  /** Takes the place of the drafted one. */
  brief: half('A brief').optional(),
});
export type NewFork = z.infer<typeof newFork>;

const retry = turn.extend({
  prompt,
  attempts: z
    .array(agentChoice.extend({ agent: z.string() }))
    .min(1, 'Choose an agent.')
    .max(MAX_TASK_AGENTS - 1, `A comparison can have at most ${MAX_TASK_AGENTS} sessions.`),
});
export type Retry = z.infer<typeof retry>;

export const forksContract = {
  /** Makes a session with the files and the conversation as they were after a turn, or before it. */
  create: oc.input(newFork).output(type<Session>()),
  /** What an agent is told that cannot have the conversation itself. */
  brief: oc.input(cut).output(type<string>()),
  /** The newest first. It starts the agent, and so takes a few seconds. */
  earlier: oc.input(z.object({ projectId: z.string(), agent: z.string() })).output(type<EarlierConversation[]>()),
  /** Forks from before a turn once for each attempt. Returns the id of a task that has them and the original. */
  retry: oc.input(retry).output(type<string>()),
};
