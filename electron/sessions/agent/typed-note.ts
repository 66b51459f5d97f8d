import { isCommand, type Draft } from '../../agents';
import { DISREGARD, notesIn, withoutSpaces } from '../../turns';
import type { DraftEditor } from './draft-editor';

const PATH_FIRST = /^\/[\w-]+[/.]/;
/** Agents differ in how many keys such a character takes, and scroll an input that has more rows. */
const IRREGULAR = /[\p{Extended_Pictographic}\p{Regional_Indicator}\p{M}]/u;
const MOST_ROWS = 5;

/** Whether the submit key would send this as a prompt, and mean the same with a note added. */
export function isFinishedPrompt({ before, after }: Draft, completes: RegExp): boolean {
  const text = (before + after).trim();
  // What holds a note has been a prompt, however it starts.
  const isPrompt = !isCommand(text) || PATH_FIRST.test(text) || notesIn(text).length > 0;
  // After a backslash the key starts a new line.
  return text !== '' && isPrompt && !before.endsWith('\\') && !completes.test(before.split(/\s/).at(-1)!);
}

/**
 * Makes a draft hold `note` and no other, such as one that came back with a prompt from the agent's history.
 * `typed` is what the user has typed or pasted, in which a note is theirs. Says whether it has pasted anything.
 */
export async function putNote(editor: DraftEditor, draft: Draft, note: string | null, typed: string): Promise<boolean> {
  const found = notesIn(draft.before + draft.after);
  const isPresent = ({ text }: { text: string }) => text === withoutSpaces(note ?? '');
  const old = found.filter((each) => !isPresent(each) && !withoutSpaces(typed).includes(each.text));
  const shown = draft.before + draft.after;
  let removed = old.length === 0 || (!IRREGULAR.test(shown) && shown.split('\n').length <= MOST_ROWS);
  for (const { at, text } of old.toReversed()) {
    if (!removed) break;
    removed = await editor.remove(at, at + text.length);
    // What is left of a note must not pass for the user's words.
    if (!removed && editor.holds(text.slice(-2)) && !editor.holds(text)) await editor.insert(at, '[Turnwise: ');
  }
  const added = (removed ? [!found.some(isPresent) && note] : [DISREGARD, note]).filter(Boolean).join(' ');
  if (added) await editor.add(added);
  return added !== '';
}
