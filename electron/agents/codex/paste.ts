// On Windows, Codex hears of no paste. It gets the keys one by one, and guesses from their speed that they are one.
import { asPlainText, paste } from '../signals/prompt-text';

const RIGHT = '\x1b[C';
const TAB_SIGN = '␉';
const TAB_NOTE = `\n\nEach ${TAB_SIGN} above stands for a tab.`;

export function promptKeys(text: string, platform: string = process.platform): string {
  if (platform !== 'win32') return paste(asPlainText(text));
  // As keys, a tab would submit what came before it, and a question mark in an empty input would open the help.
  const spelled = text.trimEnd().includes('\t') ? text.trimEnd().replaceAll('\t', TAB_SIGN) + TAB_NOTE : text;
  return paste(asPlainText(spelled).replace(/^\?/, ' ?'));
}

/** A recorded prompt with the tabs that `promptKeys` spelled out. */
export const withTabs = (prompt: string): string =>
  prompt.endsWith(TAB_NOTE) ? prompt.slice(0, -TAB_NOTE.length).replaceAll(TAB_SIGN, '\t') : prompt;

/** An Enter right behind quick keys adds a line. Any key that is not text ends the guess, which no pause surely does. */
export const afterPaste = (platform: string = process.platform): string => (platform === 'win32' ? RIGHT : '');
