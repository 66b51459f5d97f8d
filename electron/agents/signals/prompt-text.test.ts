import fc from 'fast-check';
import { expect, test } from 'vitest';
import { SEEDED, textOf } from '../../../e2e/support/arbitraries';
import { asPlainText, asWritten } from './prompt-text';

test.each([
  ['Fix it', undefined, 'Fix it '],
  ['!rm -rf x', '/', ' !rm -rf x '],
  ['\n !rm -rf x', '!', '\\!rm -rf x '],
  ['/clear', '/', '\\/clear '],
  ['/clear', undefined, ' /clear '],
  ['exit', undefined, '\\exit '],
  ['exit early', undefined, 'exit early '],
  ['\\n is a newline', undefined, '\\n is a newline '],
])('%j is disarmed, and recorded as it was written', (text, stubborn, typed) => {
  expect(asPlainText(text, stubborn)).toBe(typed);
  expect(asWritten(typed)).toBe(text.trim());
});

test('no text is typed as a command, and its words all arrive', () => {
  const property = fc.property(
    textOf('!', '/', 'exit', ':q'),
    fc.constantFrom(undefined, '!', '/'),
    (text, stubborn) => {
      const typed = asPlainText(text, stubborn);
      expect(typed).toMatch(/^(?![!/])[^]* $/);
      expect(typed.trim()).not.toMatch(/^(exit|:q!?)$/);
      expect(typed).toContain(text.trim());
      // A backslash of the user's own in front of a command cannot be told from the one that disarms it.
      fc.pre(!text.trim().startsWith('\\'));
      expect(asWritten(typed)).toBe(text.trim());
    },
  );
  fc.assert(property, SEEDED);
});
