import { count } from '../../shared/words';

const DAY = 86_400_000;

const compact = new Intl.NumberFormat('en', { notation: 'compact', maximumFractionDigits: 1 });

/** 18200 reads "18.2k"; what has four digits or fewer stays exact. */
export const shortNumber = (n: number) => (n < 10_000 ? String(n) : compact.format(n).replace('K', 'k'));

export function duration(milliseconds: number): string {
  const seconds = Math.max(0, Math.round(milliseconds / 1000));
  const minutes = Math.floor(seconds / 60);
  if (minutes === 0) return `${seconds}s`;
  return minutes < 60 ? `${minutes}m ${seconds % 60}s` : `${Math.floor(minutes / 60)}h ${minutes % 60}m`;
}

export function byteSize(bytes: number): string {
  const units = ['B', 'KB', 'MB', 'GB', 'TB'];
  const power = Math.min(units.length - 1, Math.floor(Math.log2(Math.max(1, bytes)) / 10));
  return `${Number((bytes / 1024 ** power).toFixed(1))} ${units[power]}`;
}

/** The time alone for today, with the date for any other day. */
export function moment(at: number): string {
  const today = new Date(at).toDateString() === new Date().toDateString();
  return new Date(at).toLocaleString(undefined, { timeStyle: 'short', dateStyle: today ? undefined : 'medium' });
}

export function timeLeft(until: number, now: number): string {
  const left = until - now;
  return left < DAY ? 'less than a day left' : `${count(Math.round(left / DAY), 'day')} left`;
}

export function age(milliseconds: number): string {
  const minutes = Math.floor(milliseconds / 60_000);
  if (minutes < 1) return 'just now';
  if (milliseconds >= DAY) return `${count(Math.floor(milliseconds / DAY), 'day')} ago`;
  return minutes < 60 ? `${minutes}m ago` : `${Math.floor(minutes / 60)}h ago`;
}
