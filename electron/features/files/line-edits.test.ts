import fc from 'fast-check';
import { expect, test } from 'vitest';
import { editsOf, holdsEdits } from './line-edits';

const text = (letters) => letters.replace(/./g, '$&\n');

test.each([
  ['an edit elsewhere', 'abcd', 'aXbcd', 'aXbcYZ', true],
  ['a line beside the new one', 'abcd', 'aXbcd', 'aYXZbcd', true],
  ['a rewrite from the old text', 'abcd', 'aXbcd', 'abcY', false],
  ['a change of the new line', 'abcd', 'aXbcd', 'aYbcd', false],
  ['a deleted line that is back', 'abcd', 'acd', 'abcdY', false],
  ['a line like the deleted one, far away', 'abcdef', 'acdef', 'acdefb', true],
  ['a move that is taken back', 'abcd', 'bcda', 'abcdY', false],
  ['the loss of another line like the new one', 'aXbc', 'aXbcX', 'abcX', true],
  ['an emptied file', '', 'X', '', false],
])('%s', (_, old, saved, now, holds) => {
  expect(holdsEdits(text(now), editsOf(text(old), text(saved), []))).toBe(holds);
});

test("two saves count together, without the agent's edit between them", () => {
  const first = editsOf(text('abcd'), text('Xabcd'), []);
  const both = editsOf(text('XabQd'), text('XabQdY'), [first]);
  expect(['XabRdY', 'abQdY', 'XabQd'].map((now) => holdsEdits(text(now), both))).toEqual([true, false, false]);
});

test('a save is in its own text, and never in the text that it replaced', () => {
  const texts = fc.string({ unit: fc.constantFrom('a\n', 'b\n', '\n', '}\n', ' '), maxLength: 12 });
  const property = fc.property(texts, texts, (old, saved) => {
    const edits = editsOf(old, saved, []);
    expect([holdsEdits(saved, edits), holdsEdits(old, edits)]).toEqual([true, old === saved]);
  });
  fc.assert(property, { seed: 12, numRuns: 3000 });
});
