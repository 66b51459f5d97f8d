import type { Turn } from '../../shared/turns';
import { listSome } from '../../shared/words';
import { nameFromPrompt } from '../base/names';
import type { RestoreRow } from '../db';

const MAX_TURNS = 3;
const MAX_FILES = 6;

const NOTE = /(?<!\s)\s*\[Turnwise: .*?\.\]\s*/g;

/** A turn's title is the user's words alone, even if they have edited the note or typed in front of it. */
export const withoutNote = (prompt: string) => prompt.replace(NOTE, ' ').trim();

/** Typing that opens a prompt, as opposed to a command, a shortcut or an answer to a numbered question. */
export const opensPrompt = (typed: string) => /^[\p{L}"'`(@]/u.test(typed);

/** One line that tells the agent the net effect of restores. Null if they cancel out. */
export function noteOf(restores: RestoreRow[], describeTurn: (n: number) => string): string | null {
  const standing = new Map<number, RestoreRow>();
  for (const restore of restores) {
    const { request } = restore;
    if (!(request.kind === 'oops' && standing.delete(request.restore ?? 0))) standing.set(restore.n, restore);
  }
  if (standing.size === 0) return null;

  const [undone, returned, partly] = [new Set<number>(), new Set<number>(), new Set<number>()];
  for (const { request, undid, redid } of standing.values()) {
    for (const n of undid) if (!returned.delete(n)) undone.add(n);
    for (const n of redid) if (!undone.delete(n)) returned.add(n);
    if (request.kind === 'undo' && !undid.includes(request.turn)) partly.add(request.turn);
  }
  const clause = (verb: string, turns: Set<number>) =>
    turns.size > 0
      ? `${verb} your changes for ${listSome([...turns].sort((a, b) => a - b).map(describeTurn), MAX_TURNS)}`
      : [];
  const deeds = [clause('undid', undone), clause('undid some of', partly), clause('put back', returned)].flat();
  const files = listSome([...new Set([...standing.values()].flatMap((restore) => restore.files))], MAX_FILES);
  const text = `the user ${deeds.join(', and ') || 'restored earlier versions of files'}. Read these again before you edit them: ${files}`;
  return `[Turnwise: ${text.replace(/\s+/g, ' ').replaceAll('.]', '. ]')}.]`;
}

/** An agent does not know Turnwise's turn numbers, but it does know what it was asked. */
export function describeTurn({ n, prompt }: Pick<Turn, 'n' | 'prompt'>): string {
  const words = nameFromPrompt(prompt.replace(/^\s*!/, ''));
  return words ? `"${words}"` : `turn ${n}`;
}
