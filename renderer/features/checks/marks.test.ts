import { expect, test } from 'vitest';
import { marksOf } from './marks';

/** Each turn is given as the outcomes of "build" and "test"; a missing one did not run. */
function stateOf(outcomes, { stale = false, verdict = 'passed', events = [] } = {}) {
  const names = ['build', 'test'];
  const turns = outcomes.map((each, index) => ({
    turn: index + 1,
    edits: [],
    results: each.map((outcome, at) => ({ n: index * 2 + at + 1, name: names[at], outcome })),
  }));
  const last = new Map(turns.flatMap(({ results }) => results).map((result) => [result.name, { ...result, stale }]));
  return { config: { checks: names.map((name) => ({ name })) }, turns, results: [...last.values()], verdict, events };
}

const statuses = (state, endedTurn = null) => [...marksOf(state, endedTurn).values()].map(({ status }) => status);
const BOTH = ['passed', 'passed'];

test('a turn passes only if every check of its time ran and passed', () => {
  const state = stateOf([['passed'], BOTH, ['passed'], ['passed', 'timed-out'], [], BOTH], {
    events: [{ kind: 'trusted', afterTurn: 4 }],
  });
  expect(statuses(state)).toEqual(['passed', 'passed', 'unchecked', 'failed', null, 'passed']);
  expect(statuses(stateOf([['passed'], BOTH]))).toEqual(['unchecked', 'passed']);
});

test('only the newest result goes stale, also when a run on other files has replaced it', () => {
  expect(statuses(stateOf([BOTH, BOTH, []], { stale: true }))).toEqual(['passed', 'stale', null]);
  const state = stateOf([BOTH, BOTH]);
  state.results[0] = { n: 9, name: 'build', outcome: 'failed', stale: false };
  expect(statuses(state)).toEqual(['passed', 'stale']);
});

test('a run shows on the last turn', () => {
  expect(statuses(stateOf([BOTH], { verdict: 'running' }), 2)).toEqual(['passed', 'running']);
});
