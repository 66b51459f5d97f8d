import { expect, test } from 'vitest';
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
