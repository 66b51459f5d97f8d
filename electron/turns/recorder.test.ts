import fc from 'fast-check';
import { expect, test } from 'vitest';
import { initialState, step } from './recorder';

const idle = { type: 'idle' };
const working = { type: 'working' };
const blocked = { type: 'blocked', on: 'permission' };
const key = (snapshot) => ({ type: 'baseline', snapshot, exact: true });
const rolling = (snapshot) => ({ type: 'baseline', snapshot, exact: false });
const started = (prompt, trigger = 'key') => ({ type: 'turn-started', prompt, trigger });
const ended = (outcome = 'done') => ({ type: 'turn-ended', outcome });

/** Plays events, naming each snapshot that the recorder asks for after the event that caused it. */
function record(...events) {
  const turns = [];
  let [state, baseline, post] = [initialState];
  for (const [index, event] of events.entries()) {
    const [next, ...effects] = step(state, event);
    state = next;
    for (const effect of effects) {
      if (effect.type === 'keep-baseline') baseline = effect.snapshot;
      if (effect.type === 'take-post') baseline = post = `${event.type}@${index}`;
      if (effect.type === 'open') turns.push({ ...effect.start, pre: baseline });
      if (effect.type === 'update') Object.assign(turns.at(-1), effect.details);
      if (effect.type === 'doubt-last-post') turns.at(-1).approximate = true;
      if (effect.type === 'close') Object.assign(turns.at(-1), { post, outcome: effect.outcome, error: effect.error });
    }
  }
  return turns;
}

test('a turn runs from the snapshot at its key to the one at idle', () => {
  expect(record(idle, rolling('old'), key('K'), working, started('fix'), idle, ended())).toMatchObject([
    { prompt: 'fix', pre: 'K', post: 'idle@5', outcome: 'done', approximate: false, startedBy: 'user' },
  ]);
});

test('a snapshot that finishes after the agent began is not used', () => {
  const [turn] = record(idle, key('K'), working, rolling('holds a write'), key('also'), started('fix'));
  expect(turn).toMatchObject({ pre: 'K', approximate: false });
});

test('a key that starts nothing makes no turn', () => {
  expect(record(idle, key('empty'), key('slash'), working, idle)).toEqual([]);
});

test('a first prompt keeps the snapshot from before the spawn, through a trust dialog', () => {
  expect(record(key('spawn'), blocked, idle, working, started('fix'))).toMatchObject([
    { pre: 'spawn', approximate: false },
  ]);
});

test('a turn that the agent starts takes the rolling snapshot, and is approximate', () => {
  const turns = record(key('K'), working, started('a'), idle, ended(), rolling('R'), working, started('', 'agent'));
  expect(turns[0].approximate).toBe(false);
  expect(turns[1]).toMatchObject({ pre: 'R', approximate: true, startedBy: 'agent' });
});

test('a key that was let through early makes the turn approximate', () => {
  expect(record(idle, rolling('slow'), working, started('fix'))).toMatchObject([{ pre: 'slow', approximate: true }]);
});

test('a dialog and a prompt typed while busy stay in the same turn', () => {
  const added = { type: 'prompt-added', prompt: 'b' };
  expect(record(key('K'), working, started('a'), blocked, key('no'), working, added, idle, ended())).toMatchObject([
    { prompt: 'a\n\nb', pre: 'K', post: 'idle@7' },
  ]);
});

test('work after an idle, before the end, continues the turn', () => {
  expect(record(key('K'), working, started('a'), idle, working, idle, ended())).toMatchObject([{ post: 'idle@5' }]);
});

test('a prompt that overtakes the end of the last turn leaves both exact', () => {
  expect(record(key('K'), working, started('a'), idle, key('K2'), working, ended(), started('b'))).toMatchObject([
    { post: 'idle@3', approximate: false },
    { pre: 'K2', approximate: false },
  ]);
});

test('turns chained with no pause share one snapshot, and both are approximate', () => {
  expect(record(key('K'), working, started('a'), ended(), started('b', 'queue'), idle, ended())).toMatchObject([
    { post: 'turn-ended@3', approximate: true },
    { pre: 'turn-ended@3', post: 'idle@5', approximate: true, startedBy: 'user' },
  ]);
});

test('an exit interrupts the open turn', () => {
  expect(record(key('K'), working, started('a'), { type: 'exited', reason: 'Killed.' })).toMatchObject([
    { outcome: 'interrupted', error: 'Killed.', post: 'exited@3' },
  ]);
});

test("the agent's late confirmation upgrades an estimated turn", () => {
  expect(record(key('K'), working, { type: 'turn-estimated', prompt: 'fi' }, started('fix'))).toMatchObject([
    { prompt: 'fix', estimated: false, pre: 'K' },
  ]);
});

test('in any order of events, every turn is closed once, with both snapshots', () => {
  const event = fc.constantFrom(
    idle,
    working,
    blocked,
    key('K'),
    rolling('R'),
    started('a'),
    started('', 'agent'),
    ended(),
    { type: 'turn-estimated', prompt: 'e' },
    { type: 'prompt-added', prompt: 'b' },
  );
  const property = fc.property(fc.array(event, { maxLength: 30 }), (events) => {
    const turns = record(key('spawn'), ...events, { type: 'exited', reason: '' });
    expect(turns.filter(({ pre, post, outcome }) => !pre || !post || !outcome)).toEqual([]);
    expect(new Set(turns.map(({ post }) => post)).size).toBe(turns.length);
  });
  fc.assert(property, { seed: 1, numRuns: 2000 });
});
