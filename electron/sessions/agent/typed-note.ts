import { isCommand, type Draft } from '../../agents';
import { DISREGARD, notesIn, withoutSpaces } from '../../turns';
import type { DraftEditor } from './draft-editor';

/** After such a word the submit key may pick a completion, and after a backslash it starts a new line. */
const UNFINISHED = /(^|\s)([@#/]\S*|[$:][\w-]*)$|\\$/;

/** Whether the submit key would send this as a prompt, and mean the same with a note added. */
export function isFinishedPrompt({ before, after }: Draft): boolean {
  const text = (before + after).trim();
  // What holds a note has been a prompt, however it starts.
  return text !== '' && (!isCommand(text) || notesIn(text).length > 0) && !UNFINISHED.test(before);
}

/**
 * Makes a draft hold `note` and no other, such as one that came back with a prompt from the agent's history.
 * `typed` is what the user has typed or pasted, in which a note is theirs.
 */
export async function putNote(editor: DraftEditor, draft: Draft, note: string | null, typed: string): Promise<void> {
  const found = notesIn(draft.before + draft.after);
  const isPresent = ({ text }: { text: string }) => text === withoutSpaces(note ?? '');
  const old = found.filter((each) => !isPresent(each) && !withoutSpaces(typed).includes(each.text));
  let removed = true;
  for (const { at, text } of old.toReversed()) removed &&= await editor.remove(at, at + text.length);
  const added = (removed ? [!found.some(isPresent) && note] : [DISREGARD, note]).filter(Boolean).join(' ');
  if (added) await editor.add(added);
}
