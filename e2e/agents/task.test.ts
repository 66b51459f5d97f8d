import { expect } from 'vitest';
import { AGENT_IDS } from '../support/agent-homes';
import { readFiles } from '../support/repository';
import { USAGE } from '../support/scripted-model/protocol';
import { testIn } from './world';

// In dollars for a million tokens. OpenCode works out the cost of a model whose prices it has.
const cost = { input: 10, output: 100, cache_read: 1 };
const test = testIn({
  OPENCODE_CONFIG_CONTENT: JSON.stringify({ provider: { scripted: { models: { 'scripted-1': { cost } } } } }),
});

test('all four take one prompt, and are compared by changes, tokens and reported cost', async ({ world }) => {
  const { turnwise, repository } = world;
  const prompt = '[[write answer.txt 42]] [[say Answered.]]';
  const start = ['task', 'start', '--agent', AGENT_IDS.join(), '--prompt', prompt, '--wait'];
  const { attempts } = await turnwise.json(start, repository);
  const tokens = { input: 2 * USAGE.input, cached: 2 * USAGE.cached, output: 2 * USAGE.output };
  const dollars = (tokens.input * cost.input + tokens.output * cost.output + tokens.cached * cost.cache_read) / 1e6;
  expect(attempts).toMatchObject(
    AGENT_IDS.map((agent) => ({
      agent,
      files: [{ path: 'answer.txt', added: 1 }],
      lastTurn: { n: 1, outcome: 'done', reply: 'Answered.' },
      session: { state: 'idle', usage: { ...tokens, turns: 1, withoutCost: agent === 'opencode' ? 0 : 1 } },
    })),
  );

  const [project] = await turnwise.json(['usage']);
  expect(project.usage).toMatchObject({ output: 4 * tokens.output, cost: expect.closeTo(dollars, 8), withoutCost: 3 });
  expect(await turnwise.run(['usage'])).toMatchObject({
    stdout: expect.stringContaining(`$${dollars.toFixed(4)}+`),
    stderr: expect.stringContaining('3 of 4 turns reported no cost.'),
  });

  const [kept, ...rest] = attempts.map(({ session }) => session);
  expect(await turnwise.json(['task', 'keep'], kept.cwd)).toMatchObject({ closed: rest.map(({ id }) => id) });
  for (const { cwd } of rest) expect(readFiles(cwd)['answer.txt']).toBe('42\n');
  await turnwise.json(['close'], kept.cwd);
});
