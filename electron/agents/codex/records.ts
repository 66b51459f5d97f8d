import { z } from 'zod';
import { blocksText, count } from '../signals/records';

/** Codex's count of tokens, read as Turnwise's. */
export const usage = z
  .object({ input_tokens: count, cached_input_tokens: count, output_tokens: count })
  .transform(({ input_tokens: input, cached_input_tokens: cached, output_tokens: output }) => ({
    input: input - cached,
    cached,
    output,
  }));

const item = z.discriminatedUnion('type', [
  z.object({ type: z.literal(['UserMessage', 'AgentMessage']), content: blocksText }),
  z.object({
    type: z.literal('CommandExecution'),
    id: z.string().optional(),
    source: z.string(),
    command: z.array(z.string()),
    status: z.string().optional(),
    aggregated_output: z.string().nullish(),
    exit_code: z.number().nullish(),
  }),
  z.object({
    type: z.literal('FileChange'),
    id: z.string(),
    changes: z.record(z.string(), z.unknown()),
    status: z.string().nullish(),
    stderr: z.string().nullish(),
  }),
  z.object({
    type: z.literal('SubAgentActivity'),
    kind: z.string(),
    agent_thread_id: z.string(),
    agent_path: z.string().nullish(),
  }),
  z.object({ type: z.literal('EnteredReviewMode') }),
  z.object({ type: z.literal('ContextCompaction') }),
]);
export type Item = z.infer<typeof item>;

const event = z.discriminatedUnion('type', [
  z.object({
    type: z.literal('task_started'),
    turn_id: z.string().optional(),
    turn_attribution: z.object({ turn_trigger: z.string().nullish() }).nullish(),
  }),
  z.object({
    type: z.literal('item_completed'),
    thread_id: z.string().optional(),
    turn_id: z.string().optional(),
    item,
  }),
  z.object({ type: z.literal('task_complete'), error: z.object({ message: z.string() }).nullish() }),
  z.object({ type: z.literal('turn_aborted') }),
  z.object({ type: z.literal('thread_goal_updated'), goal: z.object({ objective: z.string() }) }),
]);

const rolloutRecord = z.discriminatedUnion('type', [
  z.object({ type: z.literal('event_msg'), payload: event }),
  z.object({
    type: z.literal('token_usage_record'),
    payload: z.object({
      thread_id: z.string().optional(),
      turn_id: z.string(),
      model: z.string().nullish(),
      turn_token_usage: usage,
    }),
  }),
  z.object({ type: z.literal('response_item'), payload: z.object({ type: z.string().endsWith('_call') }) }),
  z.object({ type: z.literal('turn_context'), payload: z.object({ model: z.string() }) }),
]);

/** The payload of a rollout's record, if it bears on turns. */
export function parseRecord(raw: unknown) {
  const record = rolloutRecord.safeParse(raw).data;
  if (record?.type === 'token_usage_record') return { type: record.type, ...record.payload };
  if (record?.type === 'turn_context') return { type: record.type, ...record.payload };
  if (record?.type === 'response_item') return { type: 'tool_call' } as const;
  return record?.payload;
}
export type Payload = NonNullable<ReturnType<typeof parseRecord>>;

/** What a thread's own record says about a subagent of its. A forked rollout also holds its parent's records. */
export function subagentNews(thread: string, payload: Payload | undefined) {
  if (payload?.type !== 'item_completed' || payload.item.type !== 'SubAgentActivity') return undefined;
  if (payload.thread_id !== undefined && payload.thread_id !== thread) return undefined;
  return { thread: payload.item.agent_thread_id, kind: payload.item.kind };
}
