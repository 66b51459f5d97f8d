import fc from 'fast-check';
import { expect, test } from 'vitest';
import { SEEDED, textOf } from '../../../../e2e/support/arbitraries';
import { draftMessage, turnMessage } from './messages';

const turnOf = (prompt, more = {}) => ({
  n: 1,
  prompt,
  ownWords: null,
  startedBy: 'user',
  files: ['a.ts'],
  partlyUndone: [],
  ...more,
});

const draft = (...turns) =>
  draftMessage(
    turns.map((turn) => (typeof turn === 'string' ? turnOf(turn) : turn)),
    [],
  );

test("a drafted message has only the user's own words, whatever they look like", () => {
  const written = turnOf('Resolve each conflict', { ownWords: '' });
  const woken = turnOf('A background job ended', { startedBy: 'agent' });
  const verified = turnOf('Add a cart\n\nIn cents.\n\nRun the checks.', { ownWords: 'Add a cart\n\nIn cents.' });
  expect(draft(verified, written, woken)).toBe('Add a cart\n\nIn cents.');
  expect(draft(verified, written, 'Fix the failing check: lint')).toBe(
    'Add a cart\n\n- Add a cart\n- Fix the failing check: lint',
  );
  expect([turnMessage(written), draft(written, woken)]).toEqual(['Change a.ts', 'Change a.ts']);
  expect(draftMessage([], [written])).toBe('Undo "Change a.ts"');
});

test('any prompts give a subject of at most 72 characters, a blank line after it, and no control bytes', () => {
  const property = fc.property(
    fc.array(textOf('Add a discount field ', 'Not met yet: '), { maxLength: 3 }),
    (prompts) => {
      expect(draft(...prompts)).toMatch(/^\S\P{Cc}{0,71}(\n\n[\P{Cc}\n\t]+)?$/u);
    },
  );
  fc.assert(property, SEEDED);
});
