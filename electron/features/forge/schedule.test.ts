import { expect, test } from 'vitest';
import { PollSchedule } from './schedule';

const MINUTE = 60_000;

test('the wait doubles with each failure up to half an hour, and is a minute again after an answer', () => {
  const schedule = new PollSchedule();
  const wait = () =>
    Array.from({ length: 100 }, (_, minutes) => schedule.isDue('shop', minutes * MINUTE)).indexOf(true);
  const waits = Array.from({ length: 6 }, () => (schedule.failed('shop', 0), wait()));
  expect([waits, schedule.isLimited('shop', 0), schedule.isDue('other', 0)]).toEqual([
    [2, 4, 8, 16, 30, 30],
    false,
    true,
  ]);
  schedule.succeeded('shop', 0);
  expect(wait()).toBe(1);
  schedule.failed('shop', 0, 50 * MINUTE);
  expect([wait(), schedule.isLimited('shop', 49 * MINUTE), schedule.isLimited('shop', 50 * MINUTE)]).toEqual([
    50,
    true,
    false,
  ]);
});
