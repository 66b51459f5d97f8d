import { afterEach, beforeEach, describe, expect, test, vi } from 'vitest';
import { Estimator, PATIENCE_MS, START_MS } from './estimator';

beforeEach(() => void vi.useFakeTimers());
afterEach(() => void vi.useRealTimers());

function setUp(expectsSignals, inputIsEmpty = true) {
  const events = [];
  const estimator = new Estimator(
    expectsSignals,
    (event) => events.push(event),
    () => {},
    () => inputIsEmpty,
  );
  const turns = () => events.filter(({ type }) => type.startsWith('turn-'));
  return { estimator, events, turns, signal: (...types) => types.forEach((type) => estimator.signal({ type })) };
}

const pass = (ms) => vi.advanceTimersByTime(ms + 100);
const estimated = (prompt) => ({ type: 'turn-estimated', prompt });
const done = { type: 'turn-ended', outcome: 'done' };

describe('an agent with no signals', () => {
  test('has a turn from a prompt until its output and its writes stop', () => {
    const { estimator, turns } = setUp(false);
    estimator.submitted('fix it');
    for (const activity of ['output', 'filesChanged', 'output']) {
      pass(PATIENCE_MS - 500);
      estimator[activity]();
    }
    expect(turns()).toEqual([estimated('fix it')]);
    pass(PATIENCE_MS);
    expect(turns()).toEqual([estimated('fix it'), done]);
    expect(estimator.precise).toBe(false);
  });

  test.each(['', 'y', '2', '/help', `sk-${'a1'.repeat(20)}`])('has a turn for %j only if files change', (line) => {
    const { estimator, turns } = setUp(false);
    estimator.submitted(line);
    pass(PATIENCE_MS);
    expect([turns(), estimator.pending]).toEqual([[], false]);
    estimator.submitted(line);
    estimator.filesChanged();
    pass(PATIENCE_MS);
    expect(turns()).toEqual([estimated(''), done]);
  });

  test('has an interrupted turn after Ctrl+C', () => {
    const { estimator, turns } = setUp(false);
    estimator.submitted('fix it');
    estimator.interrupted();
    pass(PATIENCE_MS);
    expect(turns().at(-1).outcome).toBe('interrupted');
  });
});

describe('an agent that should have signals', () => {
  test('is believed when it confirms a turn', () => {
    const { estimator, turns, signal } = setUp(true);
    signal('idle');
    estimator.submitted('fix it');
    expect(estimator.pending).toBe(true);
    signal('working', 'turn-started');
    pass(START_MS);
    expect([turns(), estimator.pending]).toEqual([[{ type: 'turn-started' }], false]);
  });

  test('has no turn for text typed into a picker, nor for an empty Enter beside a hand edit', () => {
    const { estimator, turns, signal } = setUp(true);
    signal('idle');
    estimator.submitted('sonnet');
    pass(PATIENCE_MS);
    estimator.submitted('');
    estimator.filesChanged();
    pass(PATIENCE_MS);
    expect([turns(), estimator.pending]).toEqual([[], false]);
  });

  test.each([
    ['its input still holds the text', ['idle'], false, []],
    ['it is known to say when it works', ['working', 'idle'], true, []],
    ['neither', ['idle'], true, [estimated('look at @READ'), done]],
  ])('a file changes after an Enter, and %s', (_, earlier, inputIsEmpty, expected) => {
    const { estimator, turns, signal } = setUp(true, inputIsEmpty);
    signal(...earlier);
    estimator.submitted('look at @READ');
    estimator.filesChanged();
    // So the next Enter takes a snapshot of its own.
    expect(estimator.mayBeWriting).toBe(false);
    pass(2 * PATIENCE_MS);
    expect(turns()).toEqual(expected);
  });

  test('falls back at once when it writes in silence, even just before it exits', () => {
    const { estimator, turns } = setUp(true);
    estimator.submitted('write one');
    estimator.filesChanged();
    pass(PATIENCE_MS);
    estimator.submitted('write two');
    estimator.filesChanged();
    estimator.dispose();
    expect(turns()).toEqual([estimated('write one'), done, estimated('write two')]);
  });

  test('has an estimated turn when it reports its state but no records', () => {
    const { estimator, turns, signal } = setUp(true);
    signal('idle');
    estimator.submitted('fix it');
    signal('working');
    pass(START_MS);
    expect(turns()).toEqual([estimated('fix it')]);
    signal('idle');
    expect(turns()).toEqual([estimated('fix it'), done]);
  });

  test('is given time to start, and then falls back to its terminal', () => {
    const { estimator, events, turns } = setUp(true);
    pass(START_MS - 1000);
    expect(events).toEqual([]);
    pass(1000);
    expect(events).toEqual([{ type: 'idle' }]);
    estimator.submitted('fix it');
    pass(PATIENCE_MS);
    expect(turns()).toEqual([estimated('fix it'), done]);
  });

  test('keeps a first prompt pending through a slow start and a trust dialog', () => {
    const { estimator, turns, signal } = setUp(true);
    estimator.submitted('fix it', true);
    pass(10_000);
    signal('blocked');
    pass(2 * START_MS);
    signal('idle');
    expect([turns(), estimator.pending]).toEqual([[], true]);
  });
});

test('a delivered prompt is awaited through the silence of a slow agent, but not for ever', () => {
  const { estimator, signal } = setUp(true);
  signal('idle');
  estimator.submitted('fix it', true);
  pass(3 * PATIENCE_MS);
  expect(estimator.pending).toBe(true);
  pass(START_MS);
  expect(estimator.pending).toBe(false);
});
