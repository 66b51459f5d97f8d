import { expect, test } from 'vitest';
import { step } from './machine';

const TOKENS = { input: 10, cached: 5, output: 1 };
const DELIVERED = { type: 'prompt-left', delivered: true };

/** A goal whose clock moves a second with each event. */
function newGoal({ maxTurns = 20, turnCount = 0 } = {}) {
  let at = 0;
  const run = {
    goal: null,
    send(event) {
      const [goal, ...effects] = step(run.goal, event, { at: (at += 1000), turnCount });
      run.goal = goal;
      return effects;
    },
    end: ({ outcome = 'done', error = null, failing = [], gate = 'off' } = {}) =>
      run.send({ type: 'turn-ended', turn: { n: turnCount, outcome, error, tokens: TOKENS }, failing, gate }),
    turn(ending) {
      run.send(DELIVERED);
      return run.usersTurn(ending);
    },
    usersTurn(ending) {
      turnCount++;
      return run.end(ending);
    },
    answer: (answer, { failing = [], unchecked = null, outdated = false } = {}) =>
      run.send({ type: 'answered', answer, tokens: TOKENS, failing, unchecked, outdated }),
  };
  expect(run.send({ type: 'set', condition: 'It works', maxTurns })).toEqual(['withdraw', 'ask-to-start']);
  return run;
}

const YES = { met: true, reason: 'All there.' };
const NO = { met: false, reason: 'No tests.' };

test('each miss starts a turn, until it is met; then nothing moves it', () => {
  const run = newGoal();
  expect([run.turn(), run.answer(NO), run.turn(), run.answer(YES)].flat()).toEqual([
    'evaluate',
    'ask-to-fix',
    'evaluate',
    'met',
  ]);
  const met = run.goal;
  expect(met).toMatchObject({
    status: 'met',
    lastReason: 'All there.',
    turnsJudged: 2,
    ranMs: 6000,
    runningSince: null,
  });
  expect(met.tokens).toEqual({ input: 40, cached: 20, output: 4 });
  for (const type of ['exited', 'closed', 'resumed', 'restored']) expect(run.send({ type })).toEqual([]);
  expect([run.turn(), run.goal]).toEqual([[], met]);
});

test('it stops at its limit, and can still be met in its last turn', () => {
  for (const [last, status, effects] of [
    [NO, 'out-of-turns', []],
    [YES, 'met', ['met']],
  ]) {
    const run = newGoal({ maxTurns: 2 });
    run.turn();
    run.answer(NO);
    run.turn();
    expect([run.answer(last), run.goal.status]).toEqual([effects, status]);
  }
});

test('a failing check overrules a yes, and checks that cannot run never let it be met', () => {
  const run = newGoal();
  run.turn();
  expect(run.answer(YES, { failing: ['test'] })).toEqual(['ask-to-fix']);
  expect(run.goal.lastReason).toBe('The check "test" fails.');
  run.turn();
  expect(run.answer(NO, { unchecked: 'Trust them.' })).toEqual(['ask-to-fix']);
  run.turn();
  run.answer(YES, { unchecked: 'Trust them.' });
  expect(run.goal).toMatchObject({ status: 'paused', pausedBecause: expect.stringContaining('Trust them.') });
});

test('a turn that the gate sends back counts as a miss, with no evaluator and no second prompt', () => {
  const run = newGoal({ maxTurns: 2 });
  expect([run.turn({ gate: 'sent-back', failing: ['build'] }), run.goal.status]).toEqual([[], 'working']);
  expect([run.turn({ gate: 'sent-back', failing: ['build'] }), run.goal.status]).toEqual([
    ['withdraw-block'],
    'out-of-turns',
  ]);
});

test.each([
  [/interrupted/, (run) => run.turn({ outcome: 'interrupted' })],
  [/failed\. HTTP 500/, (run) => run.turn({ outcome: 'failed', error: 'HTTP 500' })],
  [/gate has stopped/, (run) => run.turn({ gate: 'stopped' })],
  [/discarded/, (run) => run.send({ type: 'prompt-left', delivered: false })],
  [/restore/, (run) => run.send({ type: 'restored' })],
  [/restore/, (run) => run.send({ type: 'exited' }) && run.send({ type: 'restored' })],
  [/No key/, (run) => run.turn() && run.send({ type: 'fault', cause: 'No key' })],
  [/files changed while/, (run) => run.turn() && run.answer(YES, { outdated: true })],
  [/unusable: it was empty/, (run) => run.turn() && run.answer({ unusable: 'it was empty.' })],
])('it pauses, and only the user takes it up: %s', (reason, act) => {
  const run = newGoal();
  expect(act(run)).toEqual(['withdraw']);
  expect([run.turn(), run.answer(YES), run.send({ type: 'exited' }), run.send({ type: 'resumed' })].flat()).toEqual([]);
  expect(run.goal).toMatchObject({ status: 'paused', pausedBecause: expect.stringMatching(reason) });
  expect(run.send({ type: 'continue' })).toEqual(['ask-to-continue']);
  expect(run.goal).toMatchObject({ status: 'working', pausedBecause: null });
});

test.each([[['exited']], [['cut-short', 'stalled', 'exited']]])(
  'after %j a resume goes on, and counts anew only after a close',
  (types) => {
    const run = newGoal();
    run.turn();
    run.answer(NO);
    run.turn();
    for (const type of types) run.send({ type });
    expect(run.goal).toMatchObject({
      status: 'paused',
      pausedBecause: expect.stringMatching(/resumed/),
      turnsJudged: 2,
    });
    expect(run.send({ type: 'resumed' })).toEqual(['ask-to-continue']);
    expect(run.goal).toMatchObject({ status: 'working', turnsJudged: 2 });
    for (const type of ['exited', 'closed', 'resumed']) run.send({ type });
    expect(run.goal).toMatchObject({
      status: 'working',
      startedOver: true,
      turnsJudged: 0,
      ranMs: 0,
      tokens: { input: 0, output: 0 },
    });
  },
);

test('restarts do not lift the limit, and one between two turns costs none', () => {
  const run = newGoal({ maxTurns: 2 });
  const restart = () => ['exited', 'resumed'].flatMap((type) => run.send({ type })).at(-1);
  expect([restart(), restart(), run.goal.turnsJudged]).toEqual(['ask-to-continue', 'ask-to-continue', 0]);
  run.turn();
  expect([restart(), restart(), run.goal.turnsJudged]).toEqual(['ask-to-continue', 'ask-to-continue', 1]);
  run.turn();
  expect([restart(), run.goal]).toMatchObject(['withdraw', { status: 'out-of-turns', turnsJudged: 2 }]);
});

test('the turn that ran when it was set is not judged, and its interruption is no pause', () => {
  const run = newGoal({ turnCount: 3 });
  expect([run.end(), run.end({ outcome: 'interrupted' }), run.goal.status]).toEqual([[], [], 'working']);
  expect(run.turn()).toEqual(['evaluate']);
});

test("a user's turn that comes before its prompt is judged only once the agent knows the goal", () => {
  const run = newGoal();
  expect([run.usersTurn(), run.turn(), run.answer(NO)].flat()).toEqual(['evaluate', 'ask-to-fix']);
  expect(run.usersTurn()).toEqual(['withdraw', 'evaluate']);
});

test('a judging that was cut short is done again, and its turn is counted once', () => {
  const run = newGoal();
  run.turn();
  run.send({ type: 'cut-short' });
  expect([run.answer(YES), run.end(), run.goal.tokens]).toEqual([[], ['evaluate'], TOKENS]);
});

test('a late answer does not decide a new goal, or bring back a cleared one', () => {
  const run = newGoal();
  run.turn();
  expect(run.send({ type: 'set', condition: 'Other', maxTurns: 3 })).toEqual(['withdraw', 'ask-to-start']);
  expect([run.answer(YES), run.goal.status, run.goal.tokens.input]).toEqual([[], 'working', 0]);
  expect([run.send({ type: 'clear' }), run.answer(YES), run.goal]).toEqual([['withdraw'], [], null]);
});
