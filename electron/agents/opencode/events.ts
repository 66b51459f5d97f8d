import { z } from 'zod';
import { count } from '../signals/records';

const status = z.object({ type: z.string() });

/** The answer to `GET /session/status`. */
export const sessionStatuses = z.record(z.string(), status).catch({});

/** OpenCode's count of tokens, read as Turnwise's. */
export const tokens = z
  .object({ input: count, output: count, reasoning: count, cache: z.object({ read: count, write: count }) })
  .transform(({ input, output, reasoning, cache }) => ({
    input: input + cache.write,
    cached: cache.read,
    output: output + reasoning,
  }));

const message = z.object({
  id: z.string(),
  sessionID: z.string(),
  role: z.string(),
  /** For a reply, the prompt that it answers. */
  parentID: z.string().optional(),
  modelID: z.string().optional(),
  finish: z.string().optional(),
  /** True for the reply to a compaction. */
  summary: z.unknown().optional(),
  time: z.object({ completed: z.number().optional() }),
  /** In US dollars. */
  cost: count.optional(),
  tokens: tokens.optional(),
});
export type Message = z.infer<typeof message>;

const part = z.object({
  type: z.string(),
  messageID: z.string(),
  text: z.string().default(''),
  synthetic: z.boolean().optional(),
  sessionID: z.string().optional(),
  tool: z.string().optional(),
  callID: z.string().optional(),
  state: z
    .object({
      status: z.string().optional(),
      input: z.object({ command: z.string(), filePath: z.string(), description: z.string() }).partial().catch({}),
      output: z.string().optional().catch(undefined),
      error: z.string().optional().catch(undefined),
      metadata: z
        .object({ exit: z.number().nullish(), files: z.array(z.object({ filePath: z.string() })).optional() })
        .catch({}),
    })
    .optional(),
});
export type Part = z.infer<typeof part>;

const event = <const Type extends string, Properties extends z.ZodRawShape>(types: Type[], properties: Properties) =>
  z.object({ type: z.literal(types), properties: z.object(properties) });

/** The events that bear on turns. OpenCode calls a conversation, and each subagent's, a session. */
export const serverEvent = z.discriminatedUnion('type', [
  event(['session.created', 'session.updated'], {
    info: z.object({ id: z.string(), parentID: z.string().optional() }),
  }),
  event(['session.status'], { sessionID: z.string(), status }),
  event(['session.error'], {
    sessionID: z.string(),
    error: z.object({ name: z.string(), data: z.object({ message: z.string().optional() }).optional() }),
  }),
  event(['message.updated'], { info: message }),
  event(['message.part.updated'], { part }),
  event(['permission.asked', 'question.asked'], { id: z.string(), sessionID: z.string() }),
  event(['permission.replied', 'question.replied', 'question.rejected'], { requestID: z.string() }),
]);
export type ServerEvent = z.infer<typeof serverEvent>;
