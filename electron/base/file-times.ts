// A file system's clock moves in ticks, so a file's time can lie before the `Date.now()` at which it was written.
import { setTimeout as delay } from 'node:timers/promises';

export const TICK_MS = 20;

/** A round time hints at a file system that counts in seconds or hundredths. */
export const tickOf = (time: number) => (time % 10 === 0 ? 2500 : TICK_MS);

/** Whether a file's time is certainly before a moment of `Date.now()`. */
export const isBefore = (time: number, limit: number) => time + tickOf(time) < limit;

/** A moment that divides file times: what was written before the call is older, and what is written after it is not. */
export async function dividingTime(): Promise<number> {
  const time = Date.now() + 1;
  await delay(TICK_MS);
  return time;
}

/** Whether a file's time lies in a span that began at a `dividingTime`. `Date.now()` rounds the span's end down. */
export const isWithin = (time: number, from: number, to: number) => time >= from && time <= to + 1;
