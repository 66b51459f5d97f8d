import { z } from 'zod';
import { blocksText, count } from '../signals/records';

/** The text of a message, which is either a string or a list of blocks. */
export const text = z.union([z.string(), blocksText]);

const origin = z.object({ kind: z.string() }).nullish();

/** Claude's count of tokens, read as Turnwise's. */
export const usage = z
  .object({
    input_tokens: count,
    cache_creation_input_tokens: count,
    cache_read_input_tokens: count,
    output_tokens: count,
  })
  .transform((used) => ({
    input: used.input_tokens + used.cache_creation_input_tokens,
    cached: used.cache_read_input_tokens,
    output: used.output_tokens,
  }));

/** The rows of a transcript that bear on turns. */
export const transcriptRow = z.discriminatedUnion('type', [
  z.object({
    type: z.literal('user'),
    isSidechain: z.literal(false).optional(),
    uuid: z.string().optional(),
    origin,
    message: z.object({ content: text }),
  }),
  z.object({
    type: z.literal('assistant'),
    isSidechain: z.literal(false).optional(),
    uuid: z.string().optional(),
    isApiErrorMessage: z.boolean().optional(),
    message: z.object({
      id: z.string(),
      model: z.string(),
      content: text,
      usage: usage.nullish(),
    }),
  }),
  z.object({
    type: z.literal('attachment'),
    attachment: z.object({ type: z.literal('queued_command'), prompt: text, origin }),
  }),
  z.object({ type: z.literal('system'), subtype: z.string(), pendingBackgroundAgentCount: count }),
]);

export const subagentUsage = z.object({ message: z.object({ id: z.string(), usage }) });

export type Row<Type> = Extract<z.infer<typeof transcriptRow>, { type: Type }>;
