import { z } from 'zod';
import type { Choices } from '../common/adapter';
import { parseJson } from '../signals/files';
import { valuesOf } from '../signals/flags';
import { matching } from '../signals/records';

const answer = z.object({
  response: z.object({ response: z.object({ models: z.array(z.object({ value: z.string() })) }) }),
});

export const choices: Choices = {
  listing: {
    args: [
      '--print',
      '--input-format=stream-json',
      '--output-format=stream-json',
      '--verbose',
      // No hooks, servers or record of the run.
      '--safe-mode',
      '--strict-mcp-config',
      '--no-session-persistence',
    ],
    input: `${JSON.stringify({ type: 'control_request', request_id: 'models', request: { subtype: 'initialize' } })}\n`,
    read: (output) =>
      matching(answer, output.split('\n').map(parseJson))
        .flatMap(({ response }) => response.response.models.map(({ value }) => value))
        .filter((name) => name !== 'default'),
  },
  permissionModes: (help) => valuesOf(help, '--permission-mode'),
  singleFlags: [['--model'], ['--permission-mode']],
};
