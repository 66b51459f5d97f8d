import { z } from 'zod';
import { count } from '../signals/records';

/** Copilot CLI's count of tokens, read as Turnwise's. */
export const usage = z
  .object({ inputTokens: count, cacheReadTokens: count, outputTokens: count })
  .transform(({ inputTokens, cacheReadTokens: cached, outputTokens: output }) => ({
    input: inputTokens - cached,
    cached,
    output,
  }));

/** `agentId` marks the events of a subagent. */
const event = <const Type extends string, Data extends z.ZodRawShape>(types: Type[], data: Data) =>
  z.object({ type: z.literal(types), id: z.string(), agentId: z.string().nullish(), data: z.object(data) });

const toolArguments = z.object({ command: z.string(), description: z.string() }).partial().catch({});

const loggedEvent = z.discriminatedUnion('type', [
  event(['user.message'], { content: z.string(), delivery: z.string().optional(), source: z.string().nullish() }),
  event(['system.notification'], { content: z.string() }),
  event(['tool.user_requested'], { arguments: z.object({ command: z.string() }) }),
  event(['assistant.message'], {
    content: z.string(),
    model: z.string().nullish(),
    toolRequests: z.array(z.unknown()).catch([]),
  }),
  event(['session.usage_record'], { usage }),
  event(['tool.execution_start'], { toolCallId: z.string(), toolName: z.string(), arguments: toolArguments }),
  event(['tool.execution_complete'], {
    toolCallId: z.string(),
    isUserRequested: z.boolean().optional(),
    success: z.boolean().optional(),
    result: z.object({ content: z.string() }).optional().catch(undefined),
    error: z.object({ message: z.string() }).optional().catch(undefined),
    shellExecution: z.object({ exitCode: z.number() }).optional().catch(undefined),
    fileEdits: z.array(z.object({ path: z.string() })).catch([]),
  }),
  event(['permission.requested', 'permission.completed'], { requestId: z.string() }),
  event(['session.error'], { message: z.string() }),
  event(['subagent.started', 'subagent.completed', 'subagent.failed'], { toolCallId: z.string() }),
  event(['assistant.turn_start', 'abort', 'session.shutdown'], {}),
]);

export type LoggedEvent = z.infer<typeof loggedEvent>;

/** An event from a conversation's log, if it bears on turns. */
export const parseEvent = (raw: unknown): LoggedEvent | undefined => loggedEvent.safeParse(raw).data;
