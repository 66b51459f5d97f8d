import { expect, test } from 'vitest';
import { table } from './table';

test('a table lines up names in any script', () => {
  const rows = ['購物車', '🛒 cart', 'cafe\u0301'].map((name) => [name, 'idle']);
  expect(table(['NAME', 'STATE'], rows).split('\n').slice(1)).toEqual([
    '購物車   idle',
    '🛒 cart  idle',
    'cafe\u0301     idle',
  ]);
});
