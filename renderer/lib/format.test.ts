import { expect, test } from 'vitest';
import { count, turnList } from '../../shared/words';
import { byteSize, duration, shortNumber, timeLeft } from './format';

const DAY = 86_400_000;

test('counts and lists read as English', () => {
  expect([count(1, 'file'), count(0, 'file'), count(5000, 'file')]).toEqual(['1 file', '0 files', '5,000 files']);
  expect([turnList([9]), turnList([3, 10, 11])]).toEqual(['turn 9', 'turns 3, 10 and 11']);
});

test('numbers shorten only when they are long', () => {
  expect([9999, 18_240, 2_500_000].map(shortNumber)).toEqual(['9999', '18.2k', '2.5M']);
  expect([0, 1023, 1536, 5 * 1024 ** 3].map(byteSize)).toEqual(['0 B', '1023 B', '1.5 KB', '5 GB']);
});

test('durations carry into the next unit, and are never negative', () => {
  expect([-400, 41_000, 59_600, 72_000, 3_720_000].map(duration)).toEqual(['0s', '41s', '1m 0s', '1m 12s', '1h 2m']);
});

test('a session closed just now has its full days left, whichever clock is ahead', () => {
  expect([14 * DAY - 5000, 14 * DAY + 5000].map((until) => timeLeft(until, 0))).toEqual([
    '14 days left',
    '14 days left',
  ]);
  expect(timeLeft(DAY - 1, 0)).toBe('less than a day left');
});
