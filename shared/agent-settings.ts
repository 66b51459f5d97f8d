import { z } from 'zod';

/** How an agent is started. The values of its variables can be keys, so only their names leave the engine. */
export interface AgentEntry {
  id: string;
  /** What holds where `name` or `command` is empty. Null for an agent that the user has defined. */
  builtIn: { name: string; command: string } | null;
  name: string;
  command: string;
  args: string[];
  variables: string[];
}

const noNul = z.string().regex(/^[^\0]*$/, 'A program cannot be given a NUL character.');
const id = z.string().regex(/^(?!__proto__$)[\w-]+$/, 'An agent’s id is made of letters, digits, - and _.');

/** What it leaves out stays as it is. */
export const agentEdit = z.object({
  id,
  action: z.enum(['add', 'change', 'remove']),
  name: z.string().trim().max(200, 'A name can have at most 200 characters.').optional(),
  command: noNul.trim().optional(),
  args: z.array(noNul).optional(),
  /** A null value removes the variable. */
  env: z
    .array(
      z.object({
        name: z.string().regex(/^[^\s=\0]+$/, 'A variable needs a name, without spaces or =.'),
        value: noNul.nullable(),
      }),
    )
    .default([]),
});
export type AgentEdit = z.infer<typeof agentEdit>;
