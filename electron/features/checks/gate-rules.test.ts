import { expect, test } from 'vitest';
import { afterFailure, afterTurn, noStreak } from './gate-rules';

const turn = (files, more = {}) => ({ startedBy: 'user', outcome: 'done', files, ...more });

/** The blocks sent before the gate stops, if the agent's answers change files as `changes` says. */
function blocksFor(changes) {
  let streak = afterFailure(afterTurn(noStreak, turn([]), false));
  while (!streak.stopped) streak = afterFailure(afterTurn(streak, turn(changes(streak.blocks) ? ['a'] : []), true));
  return streak.blocks;
}

test('it stops after 8 blocks, or after two answers in a row that change nothing', () => {
  expect([() => true, () => false, (n) => n % 2 === 0, (n) => n < 4].map(blocksFor)).toEqual([8, 2, 8, 5]);
});

test("only the user's next prompt ends a stop, or the silence after an interrupt", () => {
  const interrupted = afterTurn(afterFailure(noStreak), turn(['a'], { outcome: 'interrupted' }), true);
  expect(interrupted).toMatchObject({ interrupted: true, blocks: 0 });
  for (const streak of [interrupted, { ...noStreak, blocks: 8, stopped: 'why' }]) {
    expect(afterTurn(streak, turn(['a'], { startedBy: 'agent' }), false)).toEqual(streak);
    expect(afterTurn(streak, turn(['a']), false)).toEqual(noStreak);
  }
});
