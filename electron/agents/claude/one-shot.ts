import { z } from 'zod';
import type { OneShot, OneShotRequest } from '../common/adapter';
import { matching } from '../signals/records';
import { usage } from './rows';

const result = z.object({
  type: z.literal('result'),
  is_error: z.boolean().optional(),
  result: z.string().optional(),
  errors: z.array(z.string()).catch([]),
  usage: usage.optional(),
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
      return {
        text: last?.result,
        error: last?.is_error ? last.result || last.errors.join(' ') || 'It reported an error.' : undefined,
        tokens: last?.usage ?? null,
      };
    },
  };
}
