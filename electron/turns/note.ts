import type { Turn } from '../../shared/turns';
import { listSome } from '../../shared/words';
import { nameFromPrompt } from '../base/names';
import type { Extent, RestoreRow } from '../db';

const MAX_TURNS = 3;
const MAX_FILES = 6;

const NOTE = /(?<!\s)\s*\[Turnwise: .*?\.\]\s*/g;

/** A turn's title is the user's words alone, even if they have edited the note or typed in front of it. */
export const withoutNote = (prompt: string) => prompt.replace(NOTE, ' ').trim();

/** Typing that opens a prompt, as opposed to a command, a shortcut or an answer to a numbered question. */
export const opensPrompt = (typed: string) => /^[\p{L}"'`(@]/u.test(typed);

/** One line that tells the agent the net effect of restores. Null if they cancel out. */
export function noteOf(
  restores: RestoreRow[],
  now: Map<number, { extent: Extent }>,
  describeTurn: (n: number) => string,
): string | null {
  const standing = new Map<number, RestoreRow>();
  for (const restore of restores) {
    const { request } = restore;
    if (!(request.kind === 'oops' && standing.delete(request.restore ?? 0))) standing.set(restore.n, restore);
  }
  if (standing.size === 0) return null;

  const before = new Map(restores.toReversed().flatMap(({ extentsBefore }) => Object.entries(extentsBefore)));
  const byVerb = new Map<string, number[]>(
    ['undid', 'undid some of', 'put back some of', 'put back'].map((verb) => [verb, []]),
  );
  for (const [n, was] of before) {
    const is = now.get(Number(n))?.extent;
    const verb =
      is === 'part' ? (was === 'whole' ? 'put back some of' : 'undid some of') : is === 'whole' ? 'undid' : 'put back';
    if (is === 'part' || is !== was) byVerb.get(verb)!.push(Number(n));
  }
  const deeds = [...byVerb].flatMap(([verb, turns]) =>
    turns.length > 0
      ? `${verb} your changes for ${listSome(turns.sort((a, b) => a - b).map(describeTurn), MAX_TURNS)}`
      : [],
  );
  const files = listSome([...new Set([...standing.values()].flatMap((restore) => restore.files))], MAX_FILES);
  const text = `the user ${deeds.join(', and ') || 'restored earlier versions of files'}. Read these again before you edit them: ${files}`;
  return `[Turnwise: ${text.replace(/\s+/g, ' ').replaceAll('.]', '. ]')}.]`;
}

/** An agent does not know Turnwise's turn numbers, but it does know what it was asked. */
export function describeTurn({ n, prompt }: Pick<Turn, 'n' | 'prompt'>): string {
  const words = nameFromPrompt(prompt.replace(/^\s*!/, ''));
  return words ? `"${words}"` : `turn ${n}`;
}
