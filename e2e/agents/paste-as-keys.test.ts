// On Windows a paste can reach an agent as plain keys. Leaving out the marks of a paste gives the same on Linux.
import { expect, onTestFinished, test } from 'vitest';
import { adapters } from '../../electron/agents/adapters';
import { ENTER } from '../support/keyboard';
import { startBareAgent } from './record/bare-agent';

const PROMPTS = [`Mend ${'a long line '.repeat(150)}of $HOME`, 'Say "é 修复"\n\nSee @src and\n\tindent', '? or /help'];
const AGENTS = adapters.filter((adapter) => 'afterPaste' in adapter);

test.for(AGENTS)('$name takes a prompt whole that comes as keys', async (adapter) => {
  const agent = await startBareAgent(adapter, {});
  onTestFinished(() => agent.stop());
  for (const [index, prompt] of PROMPTS.entries()) {
    await agent.ready();
    const keys = adapter.promptKeys(prompt, 'win32').replace(/\x1b\[20[01]~/g, '');
    await agent.keys(keys + adapter.afterPaste('win32') + ENTER);
    await agent.ended(index + 1);
  }
  const prompts = agent.events.filter(({ type }) => type === 'turn-started').map(({ prompt }) => prompt);
  expect(prompts).toEqual(PROMPTS);
});
