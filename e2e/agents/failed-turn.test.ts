import { describe, expect } from 'vitest';
import { AGENT_IDS, PROFILES } from '../support/agent-profiles';
import { until } from '../support/keyboard';
import { testIn } from './world';

const test = testIn({}, { '.turnwise.json': JSON.stringify({ checks: [{ name: 'cart', run: '! ls broken.txt' }] }) });

describe.each(AGENT_IDS)('%s', (agent) => {
  test('a failed turn holds the queue and the gate until a turn succeeds', async ({ world }) => {
    await world.turnwise.json(['trust'], world.repository);
    const session = await world.start(agent);
    await session.json('gate', 'on');
    world.model.on('Fix the failing check', '[[sh mv broken.txt mended.txt]]');
    await session.queue(`[[write broken.txt x]] [[stall ${session.id}]] [[fail 400]]`);
    await session.queue('[[say Second.]]');
    await world.model.reached(session.id);
    const third = session.run('send', '--wait', '[[say Third.]]');
    await until('it to be queued', async () => (await session.status()).queue.length === 2);
    world.model.release(session.id);

    expect(await third).toMatchObject({
      code: 1,
      stderr: expect.stringMatching(/Turn 1 failed[^]*Scripted failure[^]*stays queued.*queue --continue/),
    });
    expect((await session.run('wait')).stderr).toMatch(/the gate waits[^]*2 paused prompts/);
    expect(await session.status()).toMatchObject({ turnCount: 1, verdict: 'failed', gate: { blocks: 0 } });

    await session.json('send', '--release', '[[say Again.]]');
    expect(await session.wait()).toMatchObject({ verdict: 'passed', queue: [], gate: { held: null } });
    expect((await session.list()).slice(1).map(({ prompt }) => prompt.slice(0, 15))).toEqual([
      '[[say Again.]]',
      'Fix the failing',
      '[[say Second.]]',
      '[[say Third.]]',
    ]);
  });

  test('a shell command is no sign that the model works again', async ({ world }) => {
    await world.turnwise.json(['trust'], world.repository);
    const session = await world.start(agent);
    await session.json('gate', 'on');
    await session.queue(`[[stall ${session.id}]] [[fail 400]]`);
    await world.model.reached(session.id);
    await session.queue('[[say Second.]]');
    world.model.release(session.id);
    await session.recorded(1);
    await PROFILES[agent].keys.runCommand(session, 'touch broken.txt');
    await session.recorded(2);

    expect(await session.wait()).toMatchObject({
      turnCount: 2,
      queue: [{ paused: 'failed' }],
      gate: { held: expect.any(String) },
    });
  });
});

test('the queue and a goal that was set during the failed turn stay held across a restart', async ({ world }) => {
  const session = await world.start('claude');
  await session.queue(`[[stall ${session.id}]] [[fail 400]]`);
  await world.model.reached(session.id);
  await session.queue('[[say Second.]]');
  await session.json('goal', 'The cart is done');
  world.model.release(session.id);
  const held = {
    turnCount: 1,
    queue: [{ text: '[[say Second.]]', paused: 'failed' }],
    goal: { status: 'paused', pausedBecause: expect.stringMatching(/^Turn 1 failed/) },
  };
  expect(await session.wait()).toMatchObject(held);

  await world.turnwise.run(['stop']);
  await world.turnwise.serve();
  await session.json('resume');
  expect(await session.wait()).toMatchObject({ ...held, state: 'idle' });
  await session.json('queue', '--continue');
  expect(await session.wait()).toMatchObject({ turnCount: 2, queue: [], goal: { status: 'paused' } });
});
