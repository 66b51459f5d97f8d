import { expect, test } from 'vitest';
import { flipsOf, reversedRestores, undoneTurns } from './undone';

/** Each step is the number of turns by then, and a request. */
function play(...steps) {
  const log = [];
  for (const [afterTurn, request] of steps) {
    log.push({ n: log.length + 1, afterTurn, request, ...flipsOf(request, log, afterTurn) });
  }
  const sorted = (numbers) => [...numbers].sort((a, b) => a - b);
  return { undone: sorted(undoneTurns(log)), reversed: sorted(reversedRestores(log)) };
}

const undo = (turn) => ({ kind: 'undo', turn });
const back = (turn, before = false) => ({ kind: 'back', turn, before });
const oops = (restore) => ({ kind: 'oops', restore });

test.each([
  ['an undo', [[3, undo(2)]], [2], []],
  [
    'an oops',
    [
      [3, undo(2)],
      [3, oops(1)],
    ],
    [],
    [1],
  ],
  [
    'a second oops',
    [
      [3, undo(2)],
      [3, oops(1)],
      [3, oops(2)],
    ],
    [2],
    [2],
  ],
  [
    'an oops of an earlier restore',
    [
      [3, undo(1)],
      [3, undo(2)],
      [3, oops(1)],
    ],
    [2],
    [1],
  ],
  ['going back', [[4, back(2)]], [3, 4], []],
  ['going back to before a turn', [[4, back(2, true)]], [2, 3, 4], []],
  [
    'going back to before an undo',
    [
      [3, undo(1)],
      [3, back(2)],
    ],
    [3],
    [],
  ],
  [
    'going back to after an undo',
    [
      [2, undo(1)],
      [4, back(3)],
    ],
    [1, 4],
    [],
  ],
  [
    'going forward again',
    [
      [4, back(1)],
      [4, back(4)],
    ],
    [],
    [],
  ],
  [
    'an oops of going back',
    [
      [4, undo(3)],
      [4, back(1)],
      [4, oops(2)],
    ],
    [3],
    [2],
  ],
])('%s', (_, steps, undone, reversed) => {
  expect(play(...steps)).toEqual({ undone, reversed });
});
