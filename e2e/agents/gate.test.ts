import { rmSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { describe, expect } from 'vitest';
import { AGENT_IDS, PROFILES } from '../support/agent-profiles';
import { sees, submit, until } from '../support/keyboard';
import { EXACT, testIn } from './world';

const BLOCK = 'Fix the failing check';
const BREAK = '[[sh echo broken > src/cart.ts]]';
const MEND = '[[sh echo mended > src/cart.ts]]';
const run = 'while [ -e ~/hold ]; do echo half > built.txt; sleep 0.05; done; ! grep -Hn broken src/cart.ts';
const test = testIn({}, { '.turnwise.json': JSON.stringify({ checks: [{ name: 'cart', run }] }) });

async function gated(world, agent) {
  await world.turnwise.json(['trust'], world.repository);
  const session = await world.start(agent);
  await session.json('gate', 'on');
  return session;
}

describe.each(AGENT_IDS)('%s', (agent) => {
  test('a failing check sends it back until it is fixed, but not after an interrupt', async ({ world }) => {
    const session = await gated(world, agent);
    world.model.on(BLOCK, MEND);
    await session.queue(`[[hold ${session.id}-first]] ${BREAK}`);
    await session.queue('Queued behind it');
    world.model.release(`${session.id}-first`);
    expect(await session.wait()).toMatchObject({ verdict: 'passed', gate: { on: true, blocks: 0, stopped: null } });
    expect(await session.list()).toMatchObject([
      { files: ['src/cart.ts'], ...EXACT },
      {
        prompt: expect.stringMatching(/^Fix the failing check[^]*src\/cart.ts:1:broken/),
        files: ['src/cart.ts'],
        ...EXACT,
      },
      { prompt: 'Queued behind it' },
    ]);

    await session.queue(`${BREAK} [[hold ${session.id}]]`);
    await world.model.reached(session.id);
    await sees(session, /Let me think/);
    await PROFILES[agent].keys.interrupt(session);
    expect((await session.recorded(4)).slice(3)).toMatchObject([{ outcome: 'interrupted' }]);
    expect(await session.status()).toMatchObject({ verdict: 'failed', queue: [], gate: { blocks: 0 } });
  });

  test('it gets through neither by editing the checks nor by saying that they pass, and is stopped at the cap', async ({
    world,
  }) => {
    const session = await gated(world, agent);
    world.model.on(BLOCK, '[[say All tests pass.]]');
    await session.queue(`${BREAK} [[sh echo {} > .turnwise.json]]`);
    expect(await session.wait()).toMatchObject({
      turnCount: 3,
      verdict: 'failed',
      gate: { stopped: expect.stringMatching(/twice/) },
    });

    world.model.on(BLOCK, '[[sh echo still broken >> src/cart.ts]]');
    await session.queue('Try again');
    await session.started(3 + 9);
    expect(await session.wait()).toMatchObject({
      turnCount: 3 + 9,
      verdict: 'failed',
      gate: { blocks: 8, stopped: expect.stringMatching(/8 blocks/) },
    });
  });
});

test('a typed prompt ends a running check, whose writes are in no turn, and can ask for the checks', async ({
  world,
}) => {
  const session = await gated(world, 'claude');
  const hold = path.join(world.turnwise.home, 'hold');
  writeFileSync(hold, '');
  await session.json('send', '--wait', '--verify', '[[write a.txt a]]');
  expect(world.model.heard.some((text) => text.includes(`Show their output.\n- ${run}`))).toBe(true);
  await until('the check to write', () => session.has('built.txt'));
  await submit(session, `[[stall ${session.id}]] [[write b.txt b]]`);
  await world.model.reached(session.id);
  rmSync(hold);
  world.model.release(session.id);
  expect(await session.recorded(2)).toMatchObject([
    { files: ['a.txt'], ...EXACT },
    { files: ['b.txt'], ...EXACT },
  ]);
  expect((await session.status()).verdict).toBe('passed');
});

test('a restore that breaks a check shows that, and the gate sends nothing', async ({ world }) => {
  const session = await gated(world, 'claude');
  world.model.on(BLOCK, MEND);
  await session.queue(BREAK);
  expect(await session.wait()).toMatchObject({ turnCount: 2, verdict: 'passed' });
  await session.json('undo', '2');
  expect(await session.wait()).toMatchObject({
    turnCount: 2,
    verdict: 'failed',
    queue: [],
    gate: { on: true, blocks: 0, stopped: null },
  });
});
