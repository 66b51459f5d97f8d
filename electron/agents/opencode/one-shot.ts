import { randomUUID } from 'node:crypto';
import path from 'node:path';
import { z } from 'zod';
import type { OneShot, OneShotRequest } from '../common/adapter';
import { matching, totalTokens } from '../signals/records';
import { withReadOnlyAgent } from './config';
import { tokens } from './events';

const text = z.object({ type: z.literal('text'), part: z.object({ text: z.string() }) });
const failure = z.object({
  type: z.literal('error'),
  error: z.object({ name: z.string(), data: z.object({ message: z.string().optional() }).optional() }),
});
const round = z.object({ type: z.literal('step_finish'), part: z.object({ tokens }) });

export async function oneShot(request: OneShotRequest): Promise<OneShot> {
  const { project, scratch, env, model } = request;
  // A database of its own keeps the run out of the user's conversations.
  const apart = { OPENCODE_DISABLE_PROJECT_CONFIG: '1', OPENCODE_DB: path.join(scratch, 'opencode.db') };
  const resolved = await request.query(['debug', 'config', '--pure'], apart);
  // The user's settings for an agent of the same name would be merged in.
  const agent = `turnwise-${randomUUID()}`;
  return {
    args: [
      'run',
      '--format=json',
      '--pure',
      `--agent=${agent}`,
      // OpenCode would otherwise ask the model for a title.
      '--title=Turnwise',
      ...(model ? [`--model=${model}`] : []),
    ],
    env: {
      ...apart,
      OPENCODE_CONFIG_CONTENT: withReadOnlyAgent(agent, project, resolved, env.OPENCODE_CONFIG_CONTENT),
      OPENCODE_AUTO_SHARE: '0',
    },
    read(records) {
      const error = matching(failure, records).at(-1)?.error;
      return {
        text: matching(text, records).at(-1)?.part.text,
        error: error?.data?.message ?? error?.name,
        tokens: totalTokens(matching(round, records).map(({ part }) => part.tokens)),
      };
    },
  };
}
