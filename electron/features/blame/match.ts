import { hash } from 'node:crypto';
import type { Author, TurnKey } from '../../../shared/turns';

/** A line's digest, and the turn that wrote it, or 0 if none did. */
export type WrittenLine = [digest: string, turn: TurnKey];

export const turnOf = (author: Author | TurnKey | null): TurnKey =>
  author === null || author === 'outside' || author === 'restore' ? 0 : author;

/** Of a line as one character a byte. Spacing is left out, since filters and formatting hooks change it. */
export const digestOf = (line: string) => hash('sha1', line.replace(/[ \t\r\n]/g, ''), 'base64url').slice(0, 10);

export const BLANK = digestOf('');

function placesOf(digests: string[]) {
  const places = new Map<string, number[]>();
  digests.forEach((digest, index) => (places.get(digest) ?? places.set(digest, []).get(digest)!).push(index));
  return places;
}

/** Whether `lines` has each of `wanted`, as often. */
export function hasAll(lines: string[], wanted: string[]): boolean {
  const places = placesOf(lines);
  return [...placesOf(wanted)].every(([digest, { length }]) => (places.get(digest)?.length ?? 0) >= length);
}

/**
 * The turn of each of `lines`, which are known to be made of `written`, or 0 where that cannot be told. A line such as a
 * closing brace is told by a line near it that occurs once.
 */
export function turnsOf(lines: string[], written: WrittenLine[]): TurnKey[] {
  const digests = written.map(([digest]) => digest);
  if (lines.join() === digests.join()) return written.map(([, turn]) => turn);
  const [here, there] = [placesOf(lines), placesOf(digests)];
  const matches: (number | undefined)[] = lines.map((digest) =>
    here.get(digest)!.length === 1 && there.get(digest)?.length === 1 ? there.get(digest)![0] : undefined,
  );
  const extend = (index: number, step: number) => {
    const next = (matches[index - step] ?? NaN) + step;
    if (matches[index] === undefined && digests[next] === lines[index]) matches[index] = next;
  };
  for (let index = 0; index < lines.length; index++) extend(index, 1);
  for (let index = lines.length - 1; index >= 0; index--) extend(index, -1);

  const onlyWriters = new Map<string, TurnKey>();
  for (const [digest, places] of there) {
    const [turn = 0, other] = new Set(places.map((place) => written[place]![1]));
    // More copies than were written means that somebody else added one.
    if (other === undefined && (here.get(digest)?.length ?? 0) <= places.length) onlyWriters.set(digest, turn);
  }
  return lines.map((digest, index) => written[matches[index] ?? -1]?.[1] ?? onlyWriters.get(digest) ?? 0);
}
