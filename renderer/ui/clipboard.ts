import { showError } from './toasts';

/** Resolves to whether the text was copied; the user has been told if it was not. */
export const copyText = (text: string) =>
  navigator.clipboard.writeText(text).then(
    () => true,
    () => {
      showError('Turnwise is not allowed to write to the clipboard.');
      return false;
    },
  );
