import { mkdir, writeFile } from 'node:fs/promises';
import path from 'node:path';
import type { Launch, LaunchRequest } from '../common/adapter';
import { writeMcpConfig } from '../common/tool-server';
import { offers } from '../signals/flags';

/** Each flag, and the variable, adds to the user's own use of it. */
export async function toolServerOptions(request: LaunchRequest): Promise<Pick<Launch, 'args' | 'env'>> {
  const { toolServer, help, scratch, env } = request;
  if (!toolServer || !offers(help, '--additional-mcp-config')) return { args: [], env: {} };
  const config = await writeMcpConfig(scratch, toolServer, { tools: toolServer.tools });
  // Copilot passes on a server's own instructions only if told to trust those of every server.
  const notes = path.join(scratch, 'instructions');
  await mkdir(notes);
  await writeFile(path.join(notes, `${toolServer.name}.instructions.md`), toolServer.note);
  return {
    args: [
      `--additional-mcp-config=@${config}`,
      ...(offers(help, '--allow-tool') ? [`--allow-tool=${toolServer.name}`] : []),
    ],
    env: { COPILOT_CUSTOM_INSTRUCTIONS_DIRS: [env.COPILOT_CUSTOM_INSTRUCTIONS_DIRS, notes].filter(Boolean).join(',') },
  };
}
