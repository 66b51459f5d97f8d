import type { Terminal } from '@xterm/xterm';

const MODIFIERS = ['Shift', 'Control', 'Alt', 'Meta'];
/** The `keyCode` of a key that an input method has taken. */
const TAKEN = 229;

/**
 * Returns a test of whether a key must be kept from xterm for the sake of an input method.
 *
 * xterm sends composed text on a timer. Korean commits a syllable with the very key that follows it, which arrives
 * before that timer, and would overtake the syllable or cut it short. Such a key is pressed again after the timer.
 */
export function guardComposition(terminal: Terminal): (event: KeyboardEvent) => boolean {
  let waiting = 0;
  const afterText = (act?: () => void) => {
    waiting++;
    setTimeout(() => {
      waiting--;
      act?.();
    });
  };
  const textarea = terminal.textarea!;
  textarea.addEventListener('compositionend', () => afterText());

  return (event) => {
    if (event.isComposing) return true;
    const { type, isTrusted, key, keyCode, ctrlKey, metaKey, altKey } = event;
    if (!waiting || type !== 'keydown' || !isTrusted || keyCode === TAKEN || MODIFIERS.includes(key)) return false;
    event.preventDefault();
    const typed = key.length === 1 && !ctrlKey && !metaKey && !altKey;
    afterText(() => (typed ? terminal.input(key) : textarea.dispatchEvent(new KeyboardEvent(type, event))));
    return true;
  };
}
