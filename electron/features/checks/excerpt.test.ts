import fc from 'fast-check';
import { expect, test } from 'vitest';
import { SEEDED } from '../../../e2e/support/arbitraries';
import { excerpt } from './excerpt';

test('a long output keeps an error in its middle and its summary, within the budget', () => {
  const noise = Array.from({ length: 2000 }, (_, n) => `ok ${n}`);
  const text = excerpt(
    [...noise, 'Error: total is 3', '  at cart.ts:9', ...noise, 'x'.repeat(9000), '1 of 4001'].join('\n'),
    2000,
  );
  expect(text).toMatch(/^\[…\]\nok 1998\nok 1999\nError: total is 3\n {2}at cart.ts:9\n[^]*\[…\][^]*\n1 of 4001$/);
  expect(text.length).toBeLessThan(2100);
});

test('any output keeps its last line, and the lines that it keeps are in order', () => {
  const lines = fc.array(fc.constantFrom('ok', 'Error: no', 'x'.repeat(90)), { minLength: 1, size: 'large' });
  const property = fc.property(lines, fc.integer({ min: 1, max: 2000 }), (words, budget) => {
    const all = words.map((word, n) => `${word} ${n}`);
    const kept = excerpt(all.join('\n'), budget)
      .split('\n')
      .filter((line) => line !== '[…]');
    expect(kept).toEqual(all.filter((line) => kept.includes(line)));
    expect(kept.at(-1)).toBe(all.at(-1));
    expect(kept.join('\n').length).toBeLessThan(budget + 100);
  });
  fc.assert(property, SEEDED);
});
