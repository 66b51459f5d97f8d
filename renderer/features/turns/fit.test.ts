import fc from 'fast-check';
import { expect, test } from 'vitest';
import { chipWidth, earlierWidth, foldedCount, GAP } from './fit';

const turn = (n, added) => ({
  n,
  added,
  removed: 1,
  files: added > 0 ? ['a'] : [],
  outcome: added % 5 === 4 ? 'failed' : 'done',
  otherChanges: [],
  notCovered: [],
  undone: false,
  partlyUndone: [],
  approximate: false,
  estimated: false,
});

const marks = new Map(
  Array.from({ length: 20 }, (_, n) => [n, { status: n % 2 ? 'passed' : null, edits: n % 3 ? [] : [{}] }]),
);

const widthWith = (turns, folded) =>
  turns.slice(folded).reduce((sum, shown) => sum + GAP + chipWidth(shown, marks.get(shown.n)), earlierWidth(folded));

test('the bar folds as few turns as lets the rest fit, and shows at most eight', () => {
  const sizes = fc.array(fc.nat(200_000), { maxLength: 30 });
  fc.assert(
    fc.property(sizes, fc.integer({ min: 120, max: 2000 }), (added, room) => {
      const turns = added.map((lines, index) => turn(index + 1, lines));
      const folded = foldedCount(turns, marks, room);
      const shown = turns.length - folded;
      expect(widthWith(turns, folded)).toBeLessThanOrEqual(room);
      expect(shown).toBeLessThanOrEqual(8);
      expect(folded === 0 || shown === 8 || widthWith(turns, folded - 1) > room).toBe(true);
    }),
    { seed: 9 },
  );
});
