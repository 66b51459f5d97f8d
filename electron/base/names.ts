import { randomBytes } from 'node:crypto';
import { withoutKeys } from './keys';

const MAX_NAME_LENGTH = 48;

export const newId = () => randomBytes(4).toString('hex');

/** Windows takes these for devices, in any folder. */
const DEVICE = /^(con|prn|aux|nul|(com|lpt)\d)$/;

/** Safe in a branch name and in a path on any system. */
export function slug(name: string, fallback: string): string {
  const unaccented = name.normalize('NFKD').replace(/\p{M}/gu, '').toLowerCase();
  const words = unaccented.match(/[a-z0-9]+/g)?.join('-') ?? fallback;
  return (DEVICE.test(words) ? `${words}-${fallback}` : words).slice(0, 32).replace(/-$/, '');
}

/** The start of the prompt's first line, cut at a word. Null for a command, or if there are no words. */
export function nameFromPrompt(prompt: string): string | null {
  const line = withoutKeys((prompt.trim().split('\n', 1)[0] ?? '').slice(0, 1000)).replace(/[\s\p{Cc}]+/gu, ' ');
  if (!line.trim() || line.startsWith('!')) return null;
  const letters = Array.from(new Intl.Segmenter().segment(line.trim()), ({ segment }) => segment);
  if (letters.length <= MAX_NAME_LENGTH) return letters.join('');
  const start = letters.slice(0, MAX_NAME_LENGTH).join('');
  return `${start.replace(/ \S{0,20}$/, '')}…`;
}

/** `name`, `name-2` and so on, until one is free. */
export function firstFree(name: string, isTaken: (candidate: string) => boolean, separator = '-'): string {
  for (let n = 1; ; n++) {
    const candidate = n === 1 ? name : `${name}${separator}${n}`;
    if (!isTaken(candidate)) return candidate;
  }
}

/** "Claude", then "Claude 2", and so on. */
export const unusedName = (name: string, taken: string[]) => firstFree(name, (one) => taken.includes(one), ' ');
