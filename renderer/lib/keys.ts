export const IS_MAC = navigator.userAgent.includes('Macintosh');

/** Shortcuts take ⌘ on macOS and Ctrl+Shift elsewhere, so that plain Ctrl keys reach the agent. */
export const KEYS = {
  palette: 'K',
  review: 'G',
  /** For "done?": V pastes. */
  verify: 'D',
  land: 'L',
  /** For "brain": ⌘M minimises the window. */
  memory: 'B',
  /** For "explorer". */
  files: 'E',
  quickOpen: 'P',
  save: 'S',
  shortcuts: '/',
  openRepository: 'O',
  settings: ',',
  findTurn: 'F',
  /** In the terminal; the review desk finds a turn with the same key. */
  findText: 'F',
  shell: 'J',
  markTurn: 'Enter',
  /** Only shell sessions mark turns, and they have no agent to send to. */
  sendComments: 'Enter',
  addPane: '\\',
  removePane: '.',
  previousSession: '[',
  nextSession: ']',
  needsYou: 'Y',
  /** The way out of a terminal, which keeps Tab for its program. */
  sidebar: ';',
  /** For "race". */
  newTask: 'R',
};

/** The review desk's keys need no modifiers, because no agent is listening there. */
export const DESK_KEYS = {
  allChanges: 'bare A',
  nextTurn: 'bare J',
  previousTurn: 'bare K',
  extendDown: 'bare Shift+J',
  extendUp: 'bare Shift+K',
  search: 'bare /',
  nextFile: 'bare Shift+N',
  previousFile: 'bare Shift+P',
  nextHunk: 'bare N',
  previousHunk: 'bare P',
  comment: 'bare C',
  comments: 'bare Shift+C',
  viewed: 'bare V',
  fold: 'bare X',
  wholeFile: 'bare E',
  onlyFile: 'bare F',
  layout: 'bare S',
  editFile: 'bare O',
  undoHunk: 'bare U',
  undoFile: 'bare Shift+U',
};

const PUNCTUATION: Record<string, string> = {
  Comma: ',',
  Slash: '/',
  BracketLeft: '[',
  BracketRight: ']',
  Backslash: '\\',
  Period: '.',
  Semicolon: ';',
};

/** The desk key that an event stands for, unless it is typing. */
export function bareKey(event: KeyboardEvent): string | null {
  const typing =
    event.target instanceof Element &&
    event.target.closest('textarea, [contenteditable=true], input:not([type=checkbox]), [role=menu]');
  const choosing = event.target instanceof HTMLSelectElement && /^(Arrow|Space$)/.test(event.code);
  if (typing || choosing || event.ctrlKey || event.metaKey || event.altKey) return null;
  if (event.key === '/') return 'bare /';
  const letter = /^[a-z]$/i.test(event.key) ? event.key.toUpperCase() : event.code.replace(/^Key/, '');
  return `bare ${event.shiftKey ? 'Shift+' : ''}${letter}`;
}

/** The key of the app shortcut that an event stands for, if it has the app's modifiers. */
export function shortcutKey(event: KeyboardEvent): string | null {
  const modified = IS_MAC
    ? event.metaKey && !event.ctrlKey && !event.shiftKey
    : event.ctrlKey && event.shiftKey && !event.metaKey;
  if (!modified || event.altKey || event.isComposing) return null;
  // Letters follow the layout; the key's place decides where Shift or a non-Latin layout changes what it types.
  if (/^[a-z,/]$/i.test(event.key)) return event.key.toUpperCase();
  return PUNCTUATION[event.code] ?? event.code.replace(/^Key|^Digit|^Numpad/, '');
}

export function shortcutLabel(key: string): string {
  if (key.startsWith('bare ')) return key.slice('bare '.length);
  return IS_MAC ? `⌘${key === 'Enter' ? '↩' : key}` : `Ctrl+Shift+${key}`;
}
