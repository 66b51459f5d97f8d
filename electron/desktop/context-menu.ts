import type { ContextMenuParams, MenuItemConstructorOptions as Item } from 'electron';

/** Electron has no menu of its own for text. Where the page shows one, Electron does not ask for this. */
export function contextMenuTemplate({ isEditable, selectionText, editFlags }: ContextMenuParams): Item[] {
  const copy: Item = { role: 'copy', enabled: editFlags.canCopy };
  if (!isEditable) return selectionText ? [copy] : [];
  return [
    { role: 'cut', enabled: editFlags.canCut },
    copy,
    { role: 'paste', enabled: editFlags.canPaste },
    { type: 'separator' },
    { role: 'selectAll', enabled: editFlags.canSelectAll },
  ];
}
