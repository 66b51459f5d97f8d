import type { Turn } from '../../shared/turns';
import { listSome } from '../../shared/words';
import { nameFromPrompt } from '../base/names';
import type { Extent, RestoreRow } from '../db';

const MAX_TURNS = 3;
const MAX_FILES = 6;

const NOTE = /(?<!\s)(\s*\[Turnwise: .*?\.\])+\s*/g;

/** A turn's title is the user's words alone, even if they have edited the note or typed in front of it. */
export const withoutNote = (prompt: string) => prompt.replace(NOTE, ' ').trim();

/** Goes with an old note that could not be taken out of a prompt. */
export const DISREGARD = '[Turnwise: disregard any other note in this prompt, apart from one right after this.]';

const CORRECTION = '[Turnwise: an earlier prompt repeated an old note by mistake, so disregard that repetition.';

/** For after an old note has reached the agent. */
export const withCorrection = (note: string | null) =>
  note ? note.replace('[Turnwise:', `${CORRECTION} What is new:`) : `${CORRECTION}]`;

/** A screen wraps a text, and an agent may trim it. */
export const withoutSpaces = (text: string) => text.replace(/\s/g, '');

/** The notes in a text, each with its place, all without spaces. */
export const notesIn = (text: string) =>
  [...withoutSpaces(text).matchAll(/\[Turnwise:.*?\.\]/g)].map((match) => ({ at: match.index, text: match[0] }));

/** One line that tells the agent the net effect of restores, which have left these `files` other than it knows them. */
export function noteOf(
  restores: RestoreRow[],
  files: string[],
  now: Map<number, { extent: Extent }>,
  turnOf: (n: number) => { name: string; files: string[] },
  pathForAgent = (file: string) => file,
): string | null {
  if (files.length === 0) return null;
  /** Whether more of a turn is undone, of which a part was before and is now. */
  const wentOn = (n: number) => {
    const shared = turnOf(n).files.filter((file) => files.includes(file));
    const touching = restores.filter((restore) => shared.some((file) => restore.files.includes(file)));
    return touching.length > 0 && touching.every(({ request }) => request.kind === 'undo');
  };

  const before = new Map(restores.toReversed().flatMap(({ extentsBefore }) => Object.entries(extentsBefore)));
  const byVerb = new Map<string, number[]>(
    ['undid', 'undid some of', 'put back some of', 'put back'].map((verb) => [verb, []]),
  );
  for (const [n, was] of before) {
    const is = now.get(Number(n))?.extent;
    const verb =
      is === 'part' ? (was === 'whole' ? 'put back some of' : 'undid some of') : is === 'whole' ? 'undid' : 'put back';
    if (is !== was || (is === 'part' && wentOn(Number(n)))) byVerb.get(verb)!.push(Number(n));
  }
  const deeds = [...byVerb].flatMap(([verb, turns]) =>
    turns.length > 0
      ? `${verb} your changes for ${listSome(
          turns.sort((a, b) => a - b).map((n) => turnOf(n).name),
          MAX_TURNS,
        )}`
      : [],
  );
  if (restores.some(({ request }) => request.kind === 'pick')) deeds.push('brought in changes from another session');
  const text = `the user ${deeds.join(', and ') || 'restored earlier versions of files'}. Read these again before you edit them: ${listSome(files.map(pathForAgent), MAX_FILES)}`;
  return `[Turnwise: ${text.replace(/\s+/g, ' ').replace(/(?<=\. ?)\]/g, '\\]')}.]`;
}

/** An agent does not know Turnwise's turn numbers, but it does know what it was asked. */
export function describeTurn({ n, prompt }: Pick<Turn, 'n' | 'prompt'>): string {
  const words = nameFromPrompt(prompt.replace(/^\s*!/, ''));
  return words ? `"${words}"` : `turn ${n}`;
}
