// What the adapters share for listing and copying conversations.
import { createReadStream } from 'node:fs';
import { Refusal } from '../../base/refusal';
import { parseJson } from './files';
import { linesOf } from './stream-lines';

export const MOST_LISTED = 200;

export const TURN_IS_GONE = 'Its record of the conversation no longer has that turn.';

export function requireCut(endsAtTurn: boolean): void {
  if (!endsAtTurn) throw new Refusal('The copy did not end at that turn.');
}

/** What `pick` makes of the records of a JSON Lines log, which can be too long to hold. */
export async function pickRecords<T>(
  file: string,
  pick: (record: unknown) => T | undefined,
  most = Infinity,
): Promise<T[]> {
  const picked: T[] = [];
  for await (const line of linesOf(createReadStream(file))) {
    const one = pick(parseJson(line));
    if (one !== undefined && picked.push(one) === most) break;
  }
  return picked;
}
