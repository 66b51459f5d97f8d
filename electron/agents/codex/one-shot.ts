import { z } from 'zod';
import type { OneShot, OneShotRequest } from '../common/adapter';
import { matching, totalTokens } from '../signals/records';
import { usage } from './records';

/** Each of these acts outside the sandbox, or starts another agent. */
const FEATURES_OFF = ['hooks', 'plugins', 'apps', 'multi_agent', 'multi_agent_v2', 'computer_use', 'browser_use'];

const servers = z.array(z.object({ name: z.string() }));
const message = z.object({ item: z.object({ type: z.literal('agent_message'), text: z.string() }) });
const failure = z.object({ type: z.literal('turn.failed'), error: z.object({ message: z.string() }) });
const completion = z.object({ type: z.literal('turn.completed'), usage });

const configure = (settings: string[]) => settings.flatMap((setting) => ['--config', setting]);

export async function oneShot(request: OneShotRequest): Promise<OneShot> {
  const features = configure(FEATURES_OFF.map((feature) => `features.${feature}=false`));
  // MCP servers are outside the sandbox too, and can only be turned off by name.
  const listed = servers.parse(JSON.parse(await request.query(['mcp', 'list', '--json', ...features])));
  const serversOff = listed.map(({ name }) => `${JSON.stringify(name)}={enabled=false}`);
  return {
    args: [
      'exec',
      '--json',
      '--sandbox=read-only',
      // A command that one of the user's rules allows would run outside the sandbox.
      '--ignore-rules',
      '--ephemeral',
      '--skip-git-repo-check',
      ...features,
      ...configure(["approval_policy='never'", 'notify=[]', `mcp_servers={${serversOff.join(',')}}`]),
      ...(request.model ? [`--model=${request.model}`] : []),
      '-',
    ],
    env: {},
    read: (records) => ({
      text: matching(message, records).at(-1)?.item.text,
      error: matching(failure, records).at(-1)?.error.message,
      tokens: totalTokens(matching(completion, records).map((turn) => turn.usage)),
    }),
  };
}
