// On Windows, Codex hears of no paste. It gets the keys one by one, and guesses from their speed that they are one.
import { asPlainText, paste } from '../signals/prompt-text';

const RIGHT = '\x1b[C';

export function promptKeys(text: string, platform: string = process.platform): string {
  if (platform !== 'win32') return paste(asPlainText(text));
  // As keys, a tab would submit what came before it, and a question mark in an empty input would open the help.
  return paste(asPlainText(text).replaceAll('\t', '    ').replace(/^\?/, ' ?'));
}

/** An Enter right behind quick keys adds a line. Any key that is not text ends the guess, which no pause surely does. */
export const afterPaste = (platform: string = process.platform): string => (platform === 'win32' ? RIGHT : '');
