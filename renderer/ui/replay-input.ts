import { flushSync } from 'react-dom';
import { isTextField } from './focus';
import { reportMissedText } from './missed-typing';

/** Stands for the Tab key in held text, since a tab can be pasted. The variation selector sets it apart from a pasted arrow. */
export const TAB_KEY = '⇥\uFE0E';

/**
 * Gives the open dialog what was typed before it was there. `listKeys` are the arrows and the Enter that followed the
 * first line, and only a picker gets them: in a form, an Enter would confirm what the user has not seen.
 */
export function replayInput(text: string, listKeys: string[]) {
  const picker = focusedField();
  if (picker?.role !== 'combobox' || listKeys.length === 0) return typeText(text);
  const [query = '', ...rest] = text.split('\n');
  // Each key must meet the list that the one before it has left.
  flushSync(() => typeText(query));
  for (const key of listKeys) {
    flushSync(() => picker.dispatchEvent(new KeyboardEvent('keydown', { key, bubbles: true, cancelable: true })));
  }
  // The rest is for the dialog that the choice has opened. In the query, it would call off a choice that awaits its list.
  if (focusedField() === picker) reportUntaken(rest.join('\n'));
  else typeText(rest.join('\n'));
}

/** Never a field outside the dialog, since a terminal has one too. */
function focusedField() {
  const field = document.activeElement;
  return isTextField(field) && field.closest('[role=dialog]') ? field : null;
}

const reportUntaken = (text: string) => reportMissedText(text.replaceAll(TAB_KEY, ' '), 'a dialog');

function typeText(text: string) {
  // The placeholder of a further dialog holds the Tab keys too.
  const parts = focusedField()?.matches('[data-holds-input]') ? [text] : text.split(TAB_KEY);
  for (const [index, part] of parts.entries()) {
    const field = focusedField();
    if (!field) {
      // The user may be in mid-sentence, and the next space would press a focused button.
      if (/[^\n]/.test(text)) document.activeElement?.closest<HTMLElement>('[role=dialog]')?.focus();
      return reportUntaken(text);
    }
    const next = index > 0 && fieldAfter(field);
    if (next) next.focus();
    if (next instanceof HTMLInputElement) next.select();
    insert(next || field, index > 0 && !next ? ` ${part}` : part);
  }
}

function fieldAfter(field: HTMLInputElement | HTMLTextAreaElement) {
  const fields = [...field.closest('[role=dialog]')!.querySelectorAll('input:enabled, textarea:enabled')];
  return fields.slice(fields.indexOf(field) + 1).find(isTextField);
}

function insert(field: Element, text: string) {
  const fitting = field instanceof HTMLTextAreaElement ? text : text.replace(/\n+$/, '').replaceAll('\n', ' ');
  // Nothing else inserts text as typing does: over the selection, with an input event and an undo step.
  if (fitting) document.execCommand('insertText', false, fitting);
}
