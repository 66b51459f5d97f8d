import { z } from 'zod';
import type { OneShot, OneShotRequest } from '../adapter';
import { count, matching } from '../signals/records';

const result = z.object({
  type: z.literal('result'),
  is_error: z.boolean().optional(),
  result: z.string().optional(),
  errors: z.array(z.string()).catch([]),
  usage: z
    .object({
      input_tokens: count,
      cache_creation_input_tokens: count,
      cache_read_input_tokens: count,
      output_tokens: count,
    })
    .optional(),
});

export async function oneShot({ project, model }: OneShotRequest): Promise<OneShot> {
  return {
    args: [
      '--print',
      '--output-format=json',
      '--tools=Read,Grep,Glob',
      '--permission-mode=dontAsk',
      // No hooks, plugins or instructions, but still the user's sign-in and model.
      '--safe-mode',
      '--strict-mcp-config',
      '--no-session-persistence',
      `--add-dir=${project}`,
      ...(model ? [`--model=${model}`] : []),
    ],
    env: {},
    read(records) {
      // With the user's `verbose` setting, it prints one list of all messages.
      const last = matching(result, records.flat()).at(-1);
      const usage = last?.usage;
      return {
        text: last?.result,
        error: last?.is_error ? last.result || last.errors.join(' ') || 'It reported an error.' : undefined,
        tokens: usage
          ? {
              input: usage.input_tokens + usage.cache_creation_input_tokens,
              cached: usage.cache_read_input_tokens,
              output: usage.output_tokens,
            }
          : null,
      };
    },
  };
}
