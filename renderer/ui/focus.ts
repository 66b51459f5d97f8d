import { useDialog } from './dialog-state';

/** Spread on the element that takes the keyboard when its view is shown. */
export const VIEW_FOCUS = { 'data-view-focus': '' };

/** Spread on a field that has its own use for Esc and for Enter with modifiers. */
export const OWN_KEYS = { 'data-own-keys': '' };

export const hasOwnKeys = ({ target }: Event) =>
  target instanceof Element && target.closest('[role=menu], [data-own-keys]') !== null;

const viewElement = () =>
  document.querySelector<HTMLElement>('[data-view-focus]') ??
  document.querySelector<HTMLElement>('[data-has-keyboard] .xterm textarea');

/** Where focus goes when a popup closes: back to the work, unless a dialog or a field takes over. */
export const focusAfterPopup = () =>
  useDialog.getState().dialog || document.activeElement?.closest('[data-own-keys]') ? false : (viewElement() ?? true);

/** An open dialog keeps the keyboard, or what is typed for it would reach an agent. */
export function focusView() {
  if (!useDialog.getState().dialog) viewElement()?.focus();
}

export const isTextField = (element: Element | null): element is HTMLInputElement | HTMLTextAreaElement =>
  element instanceof HTMLTextAreaElement || (element instanceof HTMLInputElement && element.selectionStart !== null);
