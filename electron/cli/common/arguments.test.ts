import fc from 'fast-check';
import { expect, test } from 'vitest';
import { SEEDED, textOf } from '../../../e2e/support/arbitraries';
import { ordinal, ordinals, port, seconds } from './arguments';

const attempt = (read, text) => {
  try {
    return read(text);
  } catch (error) {
    return error.code;
  }
};

test('a number reads as itself, and is refused out of its range or with anything after it', () => {
  const property = fc.property(fc.integer({ min: -9, max: 70_000 }), textOf('e3', 'x'), (n, tail) => {
    const refused = 'commander.invalidArgument';
    expect(attempt(ordinal, `${n}`)).toBe(n > 0 ? n : refused);
    expect(attempt(ordinals, `3,${n}`)).toEqual(n > 0 ? [3, n] : refused);
    expect(attempt(port, `${n}`)).toBe(n >= 0 && n < 65_536 ? n : refused);
    expect(attempt(seconds, `${n}.5`)).toBe(n >= 0 ? n + 0.5 : refused);
    fc.pre(/[^\d.]/.test(tail));
    for (const read of [ordinal, port, seconds]) expect(attempt(read, `${n}${tail}`)).toBe(refused);
  });
  fc.assert(property, { ...SEEDED, examples: [-1, 0, 1, 65_535, 65_536].map((n) => [n, '\n']) });
});
