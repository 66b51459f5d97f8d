import { expect, test } from 'vitest';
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
