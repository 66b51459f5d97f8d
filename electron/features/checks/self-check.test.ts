import { writeFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { selfCheckRequest } from '../../../shared/checks';
import { startChecked } from './testing';

test('a prompt gains the request to run the checks only if it asks, has an agent, and they are trusted @posix', async () => {
  const { api, project, turnwise, open, configure } = await startChecked({ test: 'true' });
  writeFileSync(turnwise.data.settings, JSON.stringify({ agents: { cat: { command: 'cat' } } }));
  const request = selfCheckRequest((await api.checks.config({ projectId: project.id })).checks);
  const session = await open({ agent: 'cat', prompt: 'One', draft: true, verify: true });
  await api.queue.add({ ...session, text: 'Two', verify: true });
  await api.queue.add({ ...session, text: 'Three' });
  const texts = (await session.now()).queue.map(({ text }) => text);
  expect(texts).toEqual([`One\n\n${request}`, `Two\n\n${request}`, 'Three']);

  await expect(open({ agent: 'cat', verify: true })).rejects.toThrow(/takes an agent and a prompt/);
  await expect(open({ prompt: 'ls', verify: true })).rejects.toThrow(/takes an agent and a prompt/);
  await expect(api.queue.add({ ...(await open()), text: 'ls', verify: true })).rejects.toThrow(/no agent to ask/);
  configure({ test: 'false' });
  await expect(api.queue.add({ ...session, text: 'Four', verify: true })).rejects.toThrow(/not trusted/);
  await expect(open({ agent: 'cat', prompt: 'Five', verify: true })).rejects.toThrow(/not trusted/);
});
