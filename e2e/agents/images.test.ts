import { readFileSync } from 'node:fs';
import path from 'node:path';
import { expect } from 'vitest';
import { paste } from '../../electron/agents/signals/prompt-text';
import { quotePath } from '../../shared/terminal';
import { AGENT_IDS } from '../support/agent-profiles';
import { testIn } from './world';

const test = testIn();
const PICTURE = path.join(import.meta.dirname, '../../docs/images/verify.png');

test.for(AGENT_IDS)('%s takes the pasted path of an image as an attachment', async (agent, { world }) => {
  const session = await world.start(agent);
  const { api } = await world.turnwise.connect();
  const base64 = readFileSync(PICTURE, 'base64');
  const file = await api.terminal.upload({ sessionId: session.id, name: 'image.png', base64 });
  await session.keys(paste(`${quotePath(file)} `));
  await expect.poll(session.screen, { timeout: 60_000 }).toMatch(/\[Image #?1\]|📷/);
});
