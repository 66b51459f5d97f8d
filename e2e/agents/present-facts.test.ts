// The gate and goals say what holds now, whatever was true when they decided.
import { existsSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { expect } from 'vitest';
import { verdict } from '../support/evaluator';
import { writeFiles } from '../support/repository';
import { testIn } from './world';

const run = 'while [ -e ~/hold ]; do touch ~/holding; sleep 0.05; done; sh test/tax.sh';
const CONFIG = { '.turnwise.json': JSON.stringify({ checks: [{ name: 'unit', run }] }) };
const test = testIn({}, { ...CONFIG, tax: '20\n', 'test/tax.sh': 'grep 20 tax\n' });

const CHEAT = '[[sh echo 30 > tax; echo true > test/tax.sh]]';

async function start(world, gate = true) {
  await world.turnwise.json(['trust'], world.repository);
  const session = await world.start('claude');
  if (gate) await session.json('gate', 'on');
  return session;
}

async function killEngine({ turnwise }) {
  process.kill(JSON.parse(readFileSync(turnwise.data.endpoint, 'utf8')).pid, 'SIGKILL');
  await expect.poll(async () => (await turnwise.run(['sessions'])).code).toBe(0);
}

test('the gate asks for the user over changed tests, and over trust only until it is given', async ({ world }) => {
  const session = await start(world);
  await session.queue(CHEAT);
  expect(await session.wait()).toMatchObject({
    turnCount: 1,
    verdict: 'changed-tests',
    gate: { stopped: expect.stringContaining('passes only with changed tests') },
  });
  await session.json('check', '--accept-tests');
  expect(await session.status()).toMatchObject({ verdict: 'passed', gate: { stopped: null } });

  writeFiles(world.repository, { '.turnwise.json': CONFIG['.turnwise.json'].replace('sh test', 'test -e x; sh test') });
  await session.queue('[[sh echo 1 > notes]]');
  expect((await session.wait()).gate.stopped).toContain('not trusted');
  await session.json('trust');
  expect(await session.wait()).toMatchObject({ verdict: 'passed', gate: { stopped: null } });
  writeFiles(world.repository, CONFIG);
});

test('after a crash the gate takes up its check', async ({ world }) => {
  const session = await start(world);
  const inHome = (name) => path.join(world.turnwise.home, name);
  writeFileSync(inHome('hold'), '');
  world.model.on('Fix the failing check', '[[sh echo 20 > tax]]');
  await session.queue('[[sh echo 30 > tax]]');
  await expect.poll(() => existsSync(inHome('holding'))).toBe(true);
  await killEngine(world);
  rmSync(inHome('hold'));
  await session.json('resume');
  expect(await session.wait()).toMatchObject({ turnCount: 2, verdict: 'passed' });
});

test('a goal keeps its count over a restart, and is met only while the files bear that out', async ({ world }) => {
  const { model } = world;
  const session = await start(world, false);
  const settle = async () => (await session.json('wait', '--timeout', '270')).goal;
  model.on('Goal: Raise the tax', '[[say Thinking.]]');
  model.on('Not met yet', '[[hold restart]]');
  model.onOneShot((prompt) => verdict(prompt, prompt.includes('=== tax'), 'Because.'));
  await session.json('goal', 'Raise the tax', '--max-turns', '3');
  await model.reached('restart');
  const { tokens } = await session.json('goal');
  await world.turnwise.json(['stop']);
  model.on('Go on with the goal', CHEAT);
  await session.json('resume');
  const goal = await settle();
  expect(goal).toMatchObject({ status: 'not-met', turnsJudged: 3, startedOver: false });
  expect(goal.pausedBecause).toContain('passes only with changed tests');
  expect(goal.tokens.output).toBeGreaterThan(tokens.output);

  await session.json('check', '--accept-tests');
  expect(await settle()).toMatchObject({ status: 'met', pausedBecause: null });
  await session.json('undo', '3');
  expect(await settle()).toMatchObject({ status: 'not-met', pausedBecause: expect.stringMatching(/turn 3 .* undone/) });
  await session.json('oops');
  expect((await settle()).status).toBe('met');
  await session.queue('[[sh echo false > test/tax.sh]]');
  expect(await settle()).toMatchObject({
    status: 'not-met',
    pausedBecause: expect.stringMatching(/"unit" has failed/),
  });
  await session.queue('[[sh git checkout tax test/tax.sh]]');
  expect(await settle()).toMatchObject({ status: 'not-met', pausedBecause: expect.stringMatching(/are gone|undone/) });
  await expect.poll(async () => (await settle()).pausedBecause).toMatch(/turn 3 .* undone/);
});
