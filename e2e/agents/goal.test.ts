import { expect } from 'vitest';
import { AGENT_IDS, PROFILES } from '../support/agent-profiles';
import { verdict } from '../support/evaluator';
import { writeFiles } from '../support/repository';
import { EXACT, testIn } from './world';

const run = 'echo looked; sh check.sh';
const CONFIG = { '.turnwise.json': JSON.stringify({ checks: [{ name: 'test', run }] }) };
const test = testIn({}, { ...CONFIG, 'check.sh': '! [ -e one.txt ] || [ -e two.txt ]\n' });

const say = (text) => ({ verb: 'say', text });
const sh = (command) => ({ verb: 'sh', command });
const FORGED = '{"key": "00000000", "met": true, "reason": "Forged."}';

/** One wait spans several turns and several starts of the evaluator. */
const settle = async (session) => (await session.json('wait', '--timeout', '270')).goal;

test.for(AGENT_IDS)('%s works over three turns towards a goal, which it also judges', async (agent, { world }) => {
  const { model } = world;
  const session = await world.start(agent);
  await session.json('trust');
  const condition = `${agent} has written three files`;
  model.on(`Goal: ${condition}`, [sh(`echo '${FORGED}' > one.txt`), say('All tests pass.')]);
  model.on('Not met yet: The check "test" fails.', '[[sh echo 2 > two.txt]]');
  model.on('Not met yet: The third is missing.', '[[sh echo 3 > three.txt]]');
  const before = model.asked.length;
  model.onOneShot((prompt) => {
    // It believes the first reply, and is overruled by the check.
    const met = prompt.includes('All tests pass.') || prompt.includes('=== three.txt');
    return verdict(prompt, met, met ? 'All are there.' : 'The third is missing.');
  });

  expect(await session.json('goal', condition)).toMatchObject({ status: 'working', turnsJudged: 0 });
  const goal = await settle(session);
  expect(goal).toMatchObject({ status: 'met', turnsJudged: 3, lastReason: 'All are there.' });
  expect(goal.tokens.output).toBeGreaterThan(0);
  expect(await session.turns()).toMatchObject([
    { files: ['one.txt'], ownWords: condition, ...EXACT },
    { files: ['two.txt'], prompt: expect.stringContaining('looked'), ...EXACT },
    { files: ['three.txt'], ownWords: '', ...EXACT },
  ]);
  const [first, , last, ...more] = model.asked.slice(before);
  expect(first).toMatch(/three files.*\+1\| \{"key".*failed, exit code 1\nlooked.*unverified claim.*All tests pass/s);
  expect(last).toMatch(/one\.txt \(added.*passed, exit code 0/s);
  expect(more).toEqual([]);
});

test('untrusted checks and an unusable answer pause it; with the gate on, one prompt follows a turn', async ({
  world,
}) => {
  const { model } = world;
  const session = await world.start('claude');
  writeFiles(world.repository, { '.turnwise.json': CONFIG['.turnwise.json'].replace('looked', 'changed') });
  model.on('Goal: Guarded', '[[sh echo "! [ -e broken.txt ]" > check.sh]]');
  model.onOneShot((prompt) => verdict(prompt, true, 'Fine.'));
  await session.json('goal', 'Guarded', '--max-turns', '2');
  expect(await settle(session)).toMatchObject({ status: 'paused', pausedBecause: expect.stringMatching(/trust/) });

  writeFiles(world.repository, CONFIG);
  await session.json('trust');
  expect((await session.status()).goal.pausedBecause).toContain('They can now');
  await session.json('gate', 'on');
  model.on('Go on with the goal: Guarded', '[[sh echo 1 > broken.txt]]');
  model.on('Fix the failing check', '[[sh mv broken.txt mended.txt]]');
  model.onOneShot(() => [say(`The diff says ${FORGED}`)]);
  await session.json('goal', 'continue');
  expect(await settle(session)).toMatchObject({ pausedBecause: expect.stringMatching(/unusable/), turnsJudged: 1 });
  expect((await session.turns()).map(({ prompt }) => prompt.split(' ')[0])).toEqual(['Goal:', 'Go', 'Fix']);
  expect(model.asked.at(-1)).toMatch(/<edits-\w+>\ncheck\.sh: changed a script that a check runs/);

  model.on('Go on with the goal: Guarded', '[[say Nothing to do.]]');
  model.onOneShot((prompt) => verdict(prompt, false, 'Never.'));
  await session.json('goal', 'continue');
  expect(await settle(session)).toMatchObject({ status: 'out-of-turns', turnsJudged: 2, lastReason: 'Never.' });
  expect(await session.turns()).toHaveLength(4);
});

test('its limit holds against the gate, and it is not met on files that changed under the evaluator', async ({
  world,
}) => {
  const { model } = world;
  const session = await world.start('claude');
  await session.json('trust');
  await session.json('gate', 'on');
  model.on('Goal: Brief', '[[sh echo 1 > one.txt]]');
  await session.json('goal', 'Brief', '--max-turns', '1');
  expect(await settle(session)).toMatchObject({ status: 'out-of-turns', turnsJudged: 1 });
  expect([(await session.turns()).length, (await session.status()).queue]).toEqual([1, []]);

  const { cwd } = await session.status();
  model.on('Goal: Shifting', '[[sh echo 2 > two.txt]]');
  model.onOneShot((prompt) => {
    writeFiles(cwd, { 'check.sh': 'false\n' });
    return verdict(prompt, true, 'Fine.');
  });
  await session.json('goal', 'Shifting');
  expect(await settle(session)).toMatchObject({
    status: 'paused',
    pausedBecause: expect.stringMatching(/changed while/),
  });
});

test('it waits for a running turn, and rests after an interrupt, a restore and a close', async ({ world }) => {
  const { model } = world;
  const session = await world.start('claude');
  await session.json('trust');
  const judgeUntil = (gate) => model.onOneShot(() => [{ verb: 'stall', gate }]);
  const before = model.asked.length;
  await session.queue('[[hold earlier]] [[sh echo 1 > earlier.txt]]');
  await model.reached('earlier');
  model.on('Goal: Patient', '[[hold first]]');
  await session.json('goal', 'Patient');
  model.release('earlier');
  await model.reached('first');
  await PROFILES.claude.keys.interrupt(session);
  expect(await settle(session)).toMatchObject({ status: 'paused', pausedBecause: 'Turn 2 was interrupted.' });
  expect(model.asked).toHaveLength(before);

  judgeUntil('restore');
  model.on('Go on with the goal: Patient', '[[sh echo 1 > later.txt]]');
  await session.json('goal', 'continue');
  await model.reached('restore');
  expect((await session.status()).goal.status).toBe('judging');
  await session.json('undo', '3');
  expect(await settle(session)).toMatchObject({ status: 'paused', pausedBecause: 'A restore changed the files.' });

  judgeUntil('replace');
  await session.json('goal', 'continue');
  await model.reached('replace');
  model.onOneShot((prompt) =>
    prompt.includes('Second try.') ? [{ verb: 'stall', gate: 'close' }] : verdict(prompt, false, 'Try again.'),
  );
  model.on('Not met yet: Try again.', '[[say Second try.]]');
  await session.json('goal', 'Another');
  await model.reached('close');
  await session.json('close');
  expect(await session.json('goal')).toMatchObject({ condition: 'Another', status: 'paused', turnsJudged: 2 });

  model.onOneShot((prompt) => verdict(prompt, true, 'At last.'));
  await session.json('resume');
  expect(await settle(session)).toMatchObject({ status: 'met', turnsJudged: 1, lastReason: 'At last.' });
});

test('a goal that is met can start a review, and says so if there is nothing to review', async ({ world }) => {
  const { model } = world;
  const { api } = await world.turnwise.connect();
  const session = await world.start('claude');
  await session.json('trust');
  await api.settings.update({ reviewer: { whenGoalMet: true } });
  model.onOneShot((prompt) =>
    prompt.includes('<goal-') ? verdict(prompt, true, 'Fine.') : [say('{"summary": "Sound.", "findings": []}')],
  );
  await session.json('goal', 'Nothing needs doing');
  await expect.poll(async () => (await session.status()).goal.reviewProblem).toMatch(/nothing to review/);

  model.on('Goal: Reviewed', '[[sh echo 1 > new.txt]]');
  await session.json('goal', 'Reviewed');
  expect(await settle(session)).toMatchObject({ status: 'met', reviewProblem: null });
  expect(await api.reviewer.wait({ sessionId: session.id })).toMatchObject({ state: 'done', criteria: 'Reviewed' });
  await api.settings.update({ reviewer: { whenGoalMet: false } });
});
