import { expect } from 'vitest';
import { AGENT_IDS, agentsWith, PROFILES } from '../support/agent-profiles';
import { readFiles } from '../support/repository';
import { USAGE } from '../support/scripted-model/protocol';
import { testIn } from './world';

// In dollars for a million tokens.
const cost = { input: 10, output: 100, cached: 1 };
const PRICED = agentsWith(({ model }) => model.priced);
const test = testIn(Object.assign({}, ...PRICED.map((agent) => PROFILES[agent].model.priced(cost))));

test('all agents take one prompt, and are compared by changes, tokens and reported cost', async ({ world }) => {
  const { turnwise, repository } = world;
  const prompt = '[[write answer.txt 42]] [[say Answered.]]';
  const start = ['task', 'start', '--agent', AGENT_IDS.join(), '--prompt', prompt, '--wait'];
  const { attempts } = await turnwise.json(start, repository);
  const tokens = { input: 2 * USAGE.input, cached: 2 * USAGE.cached, output: 2 * USAGE.output };
  const dollars = (tokens.input * cost.input + tokens.output * cost.output + tokens.cached * cost.cached) / 1e6;
  expect(attempts).toMatchObject(
    AGENT_IDS.map((agent) => ({
      agent,
      files: [{ path: 'answer.txt', added: 1 }],
      lastTurn: { n: 1, outcome: 'done', reply: 'Answered.' },
      session: { state: 'idle', usage: { ...tokens, turns: 1, withoutCost: PRICED.includes(agent) ? 0 : 1 } },
    })),
  );

  const [turns, withoutCost] = [AGENT_IDS.length, AGENT_IDS.length - PRICED.length];
  const total = dollars * PRICED.length;
  const [project] = await turnwise.json(['usage']);
  expect(project.usage).toMatchObject({ output: turns * tokens.output, cost: expect.closeTo(total, 8), withoutCost });
  expect(await turnwise.run(['usage'])).toMatchObject({
    stdout: expect.stringContaining(`$${total.toFixed(4)}+`),
    stderr: expect.stringContaining(`${withoutCost} of ${turns} turns reported no cost.`),
  });

  const [kept, ...rest] = attempts.map(({ session }) => session);
  expect(await turnwise.json(['task', 'keep'], kept.cwd)).toMatchObject({ closed: rest.map(({ id }) => id) });
  for (const { cwd } of rest) expect(readFiles(cwd)['answer.txt']).toBe('42\n');
  await turnwise.json(['close'], kept.cwd);
});
