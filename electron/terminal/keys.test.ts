import { expect, test } from 'vitest';
import { bytesOfBinding, spellBinding, spellKey } from './keys';

test.each([
  ['Return', '\r'],
  ['Meta+Enter', '\x1b\r'],
  ['ctrl-j', '\n'],
  ['control+s', '\x13'],
  ['alt+ctrl+s', '\x1b\x13'],
  ['ctrl+space', '\0'],
  ['ctrl+enter', '\x1b[13;5u'],
  ['shift-enter', '\x1b[13;2u'],
  ['ctrl+m', '\x1b[109;5u'],
  ['F5', '\x1b[15~'],
])('%s is pressed as %j, and known by it', (binding, bytes) => {
  expect([bytesOfBinding(spellBinding(binding)), spellKey(bytes)]).toEqual([bytes, spellBinding(binding)]);
});

test('a chord is its keys in a row, and an unknown key has no bytes', () => {
  expect(bytesOfBinding(spellBinding('Ctrl+X  s'))).toBe('\x18s');
  expect(['ctrl+x pagedown', 'banana', ''].map(bytesOfBinding)).toEqual([null, null, null]);
});
