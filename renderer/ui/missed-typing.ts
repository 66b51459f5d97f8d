import { useEffect } from 'react';
import { isTextField } from './focus';
import { showError } from './toasts';

export function reportMissedText(text: string, during: 'a dialog' | 'a view') {
  if (text.trim()) showError(`“${text.trim()}” was typed while ${during} loaded, and no field took it.`);
}

const isTaken = ({ target, defaultPrevented }: Event) =>
  defaultPrevented ||
  (target instanceof Element &&
    (isTextField(target) || target.closest('[contenteditable=true], select, [role=dialog], [role=menu]') !== null));

/**
 * Collects what is typed or pasted into no field while the caller is mounted, and then shows it. It is not replayed: in
 * a terminal any letter can answer a question, and in an editor it would change a file that the user has not seen.
 */
export function useMissedTyping() {
  useEffect(() => {
    let text = '';
    const onKeyDown = (event: KeyboardEvent) => {
      const { key, metaKey, ctrlKey } = event;
      if (isTaken(event) || metaKey || (ctrlKey && !event.getModifierState('AltGraph'))) return;
      if (key.length === 1) text += key;
      else if (key === 'Enter') text += '\n';
      else if (key === 'Backspace') text = text.slice(0, -1);
    };
    const onPaste = (event: ClipboardEvent) => {
      if (!isTaken(event)) text += event.clipboardData?.getData('text/plain') ?? '';
    };
    const stop = new AbortController();
    addEventListener('keydown', onKeyDown, { signal: stop.signal });
    addEventListener('paste', onPaste, { signal: stop.signal });
    return () => {
      stop.abort();
      reportMissedText(text, 'a view');
    };
  }, []);
}
