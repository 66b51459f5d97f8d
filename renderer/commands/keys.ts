export const IS_MAC = navigator.userAgent.includes('Macintosh');

/** Each is pressed with ⌘ on macOS and with Ctrl+Shift elsewhere, so that plain Ctrl keys reach the agent. */
export const KEYS = {
  palette: 'K',
  review: 'G',
  land: 'L',
  openRepository: 'O',
  settings: ',',
  findTurn: 'F',
  markTurn: 'Enter',
  previousSession: '[',
  nextSession: ']',
  needsYou: 'Y',
};

const PUNCTUATION: Record<string, string> = { Comma: ',', BracketLeft: '[', BracketRight: ']' };

/** The key of the app shortcut that an event stands for, if it has the app's modifiers. */
export function shortcutKey(event: KeyboardEvent): string | null {
  const modified = IS_MAC
    ? event.metaKey && !event.ctrlKey && !event.shiftKey
    : event.ctrlKey && event.shiftKey && !event.metaKey;
  if (!modified || event.altKey || event.isComposing) return null;
  // Letters follow the layout; the key's place decides where Shift or a non-Latin layout changes what it types.
  if (/^[a-z,]$/i.test(event.key)) return event.key.toUpperCase();
  return PUNCTUATION[event.code] ?? event.code.replace(/^Key|^Numpad/, '');
}

export const shortcutLabel = (key: string) => (IS_MAC ? `⌘${key === 'Enter' ? '↩' : key}` : `Ctrl+Shift+${key}`);
