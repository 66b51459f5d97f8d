import { flushSync } from 'react-dom';
import { isTextField } from './focus';
import { showError } from './toasts';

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
  // The rest is for the dialog that the choice has opened.
  typeText(rest.join('\n'));
}

/** Never a field outside the dialog, since a terminal has one too. */
function focusedField() {
  const field = document.activeElement;
  return isTextField(field) && field.closest('[role=dialog]') ? field : null;
}

function typeText(text: string) {
  for (const [index, part] of text.split('\t').entries()) {
    const field = focusedField();
    if (!field) {
      if (text.trim()) showError(`“${text.trim()}” was typed while a dialog loaded, and no field took it.`);
      return;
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
