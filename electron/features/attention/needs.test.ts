import { expect, test } from 'vitest';
import { INITIAL_STATE, nextState } from './needs';

const IDLE = {
  state: 'idle',
  blockedOn: null,
  exitCode: null,
  suspended: false,
  setup: null,
  workingSince: null,
  turnCount: 1,
  verdict: 'none',
  gate: { stopped: null },
  goal: null,
  queue: [],
  overwritten: [],
};
const WORKING = { state: 'working', workingSince: 1 };
const DONE = { outcome: 'done' };
const HELD = { queue: [{ heldBecause: 'You are typing.' }] };

/** The need after each step. */
function needs(...steps) {
  let known = INITIAL_STATE;
  return steps.map(({ outcome = null, verifying = false, looking = false, ...change }, now) => {
    const session = { ...IDLE, ...change };
    const due = session.turnCount > known.turn ? outcome : null;
    known = nextState(known, { session, outcome: due, verifying, looking, now });
    return known.need;
  });
}
const texts = (...steps) => needs(...steps).map((need) => need?.text ?? '');

test('a finished turn is news until it is seen, or the next begins', () => {
  expect(texts(WORKING, DONE, DONE, { looking: true }, DONE)).toEqual([
    '',
    'finished turn 1',
    'finished turn 1',
    '',
    '',
  ]);
  expect(texts(DONE, WORKING)).toEqual(['finished turn 1', '']);
  expect(texts({ ...DONE, looking: true }, DONE)).toEqual(['', '']);
  expect(texts({ outcome: 'interrupted' })).toEqual(['']);
  expect(needs({ outcome: 'failed' })).toMatchObject([{ kind: 'failed', text: 'turn 1 failed' }]);
});

test('a goal is one event, at its end', () => {
  const goal = (status, turnCount = 1) => ({ ...DONE, turnCount, goal: { status } });
  expect(texts(goal('judging'), goal('working'), goal('met', 2), goal('met', 3))).toEqual([
    '',
    '',
    'met its goal',
    'finished turn 3',
  ]);
  expect(texts(goal('working'), goal('out-of-turns'))).toEqual(['', 'goal out of turns']);
  expect(texts(goal('working'), goal('paused'), DONE)).toEqual(['', 'the goal is paused', '']);
});

test('what waits for an answer outlasts a look, and is a new event each time', () => {
  const blocked = { ...WORKING, state: 'blocked', blockedOn: 'permission' };
  const [first, looked, left, answered, again] = needs(
    blocked,
    { ...blocked, looking: true },
    blocked,
    WORKING,
    blocked,
  );
  expect(first).toMatchObject({ kind: 'blocked', seen: false });
  expect([looked, left, answered]).toEqual([{ ...first, seen: true }, { ...first, seen: true }, null]);
  expect(again.id).not.toBe(first.id);
  expect(texts({ ...HELD, verifying: true }, HELD, {})).toEqual(['', 'a prompt is held', '']);
});

test('a stopped gate is the same event after a restart', () => {
  const stopped = { ...DONE, gate: { stopped: 'Eight blocks.' } };
  const all = needs(
    stopped,
    { ...stopped, state: 'exited', suspended: true },
    { ...stopped, state: 'starting' },
    stopped,
  );
  expect(all[0].text).toBe('the gate stopped');
  expect(all).toEqual(Array(4).fill(all[0]));
});

test('an exit and a failed set-up count once, and end with their cause', () => {
  const exited = { ...DONE, state: 'exited', exitCode: 3 };
  expect(texts(exited, { state: 'exited' }, { state: 'starting' })).toEqual(['exited with 3', 'exited with 3', '']);
  expect(texts(exited, { ...exited, looking: true }, exited)).toEqual(['exited with 3', '', '']);
  const failed = { state: 'exited', setup: { status: 'failed' } };
  expect(texts(failed, { setup: { status: 'running' } }, failed, { state: 'closed' })).toEqual([
    'set-up failed',
    '',
    'set-up failed',
    '',
  ]);
});

test('an overwritten save is news once, also behind a dialog, and the end of its turn does not hide it', () => {
  const lost = { overwritten: [{ id: 'a' }] };
  expect(
    texts(
      { ...lost, state: 'blocked' },
      { ...lost, ...WORKING },
      { ...lost, ...DONE },
      { ...lost, looking: true },
      lost,
    ),
  ).toEqual(['wants permission', 'overwrote your save', 'overwrote your save', '', '']);
});
