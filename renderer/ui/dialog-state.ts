import { createElement, useState, type ComponentType, type ReactElement } from 'react';
import { create } from 'zustand';

interface OpenOptions {
  /** Runs once the dialog is closed, as to go back to the dialog that opened it. */
  onClose?: () => void;
}

export interface DialogType<Props> {
  open(props: Props, options?: OpenOptions): void;
}

interface OpenDialog extends OpenOptions {
  type: DialogType<never>;
  element: ReactElement;
  allowsShortcuts: boolean;
}

/** One dialog at a time: opening another replaces it. */
export const useDialog = create<{ dialog: OpenDialog | null }>(() => ({ dialog: null }));

let openings = 0;

/** Shortcuts are off while a dialog is open, so that none throws away what was typed. A picker can allow them. */
export function defineDialog<Props extends object>(Component: ComponentType<Props>, { allowsShortcuts = false } = {}) {
  const type: DialogType<Props> = {
    open(props, options) {
      const element = createElement(Component, { ...props, key: ++openings });
      useDialog.setState({ dialog: { type, element, allowsShortcuts, ...options } });
    },
  };
  return type;
}

export const useIsOpen = (type: DialogType<never>) => useDialog(({ dialog }) => dialog?.type === type);

export function closeDialog() {
  const { dialog } = useDialog.getState();
  useDialog.setState({ dialog: null });
  dialog?.onClose?.();
}

/** Closes the calling dialog and no other, for work that ends after the user may have moved on. */
export function useCloseDialog(): () => void {
  const [own] = useState(() => useDialog.getState().dialog);
  return () => {
    if (useDialog.getState().dialog === own) closeDialog();
  };
}
