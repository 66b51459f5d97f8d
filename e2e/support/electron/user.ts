import type Electron from 'electron';
import { writeSync } from 'node:fs';

/** Tells the test what the user would see, even if the process is about to end. */
export const report = (what: string, value: unknown = null) => void writeSync(1, `${JSON.stringify([what, value])}\n`);

/** The user's side of the dialogs. */
export const user = {
  /** The buttons for the next dialogs that hold up the process. */
  planned: [] as string[],
  /** Presses a button of the open dialog that does not. */
  press: (_button: string, _checked?: boolean): void => {
    throw new Error('No dialog is open.');
  },
};

function indexOf(button: string | undefined, { buttons = ['OK'], message }: Electron.MessageBoxOptions) {
  if (!button || !buttons.includes(button)) throw new Error(`"${message}" has no button ${button}.`);
  return buttons.indexOf(button);
}

type WithWindow<Options> = [Options] | [Electron.BaseWindow, Options];
const optionsOf = <Options>(args: WithWindow<Options>) => (args.length === 1 ? args[0] : args[1]);

export const dialog = {
  showErrorBox: (title, content) => report('dialog', `${title}: ${content}`),
  showMessageBoxSync(...args: WithWindow<Electron.MessageBoxSyncOptions>) {
    report('dialog', optionsOf(args).message);
    return indexOf(user.planned.shift(), optionsOf(args));
  },
  showMessageBox: (...args: WithWindow<Electron.MessageBoxOptions>) =>
    new Promise((resolve) => {
      user.press = (button, checkboxChecked = false) =>
        resolve({ response: indexOf(button, optionsOf(args)), checkboxChecked });
      report('dialog', optionsOf(args).message);
    }),
  /** The user takes the folder in which the picker starts. */
  showOpenDialog: async (...args: WithWindow<Electron.OpenDialogOptions>) => ({
    canceled: false,
    filePaths: [optionsOf(args).defaultPath ?? 'Downloads'],
  }),
} satisfies Partial<Electron.Dialog>;
