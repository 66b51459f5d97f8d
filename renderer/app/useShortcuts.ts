import { useEffect, useEffectEvent } from 'react';
import type { MenuCommand } from '../../shared/desktop';
import { bareKey, DESK_KEYS, IS_MAC, KEYS, shortcutKey } from '../lib/keys';
import { viewCommands } from '../state/view-commands';
import type { Command } from '../ui/command';
import { closeDialog, useDialog } from '../ui/dialog-state';
import { hasOwnKeys } from '../ui/focus';
import { paletteDialog } from './dialogs';

const MENU_KEYS: Record<MenuCommand, string> = {
  'open-repository': KEYS.openRepository,
  review: KEYS.review,
  palette: KEYS.palette,
  settings: KEYS.settings,
};

const { nextTurn, previousTurn, extendDown, extendUp, nextFile, previousFile, nextHunk, previousHunk } = DESK_KEYS;
const REPEATING = [nextTurn, previousTurn, extendDown, extendUp, nextFile, previousFile, nextHunk, previousHunk];

/** On macOS the editor has its own use for these: find, find next, select next, comment and indent. */
const OF_THE_EDITOR = IS_MAC ? ['F', 'G', 'D', '/', '[', ']'] : [];
const inEditor = ({ target }: Event) => target instanceof Element && target.closest('.cm-editor') !== null;

/** Runs commands from their keys and from the native menu. */
export function useShortcuts(commands: Command[]) {
  const press = useEffectEvent((key: string): boolean => {
    const open = useDialog.getState().dialog;
    if (commands.length === 0 || (open && !open.allowsShortcuts)) return false;
    const command = [...commands, ...viewCommands()].find((candidate) => candidate.key === key);
    if (!command && key !== KEYS.palette) return false;
    closeDialog();
    if (command) command.run();
    else if (open?.type !== paletteDialog) paletteDialog.open({});
    return true;
  });

  useEffect(() => {
    const onKeyDown = (event: KeyboardEvent) => {
      const key = shortcutKey(event) ?? (useDialog.getState().dialog ? null : bareKey(event));
      if (!key || (key === 'Enter' && hasOwnKeys(event))) return;
      if (OF_THE_EDITOR.includes(key) && inEditor(event)) return;
      if ((event.repeat && !REPEATING.includes(key)) || !press(key)) return;
      event.preventDefault();
      event.stopPropagation();
    };
    // In the capture phase, ahead of the terminal.
    window.addEventListener('keydown', onKeyDown, true);
    const stopMenu = window.desktop?.onMenuCommand((command) => press(MENU_KEYS[command]));
    return () => {
      window.removeEventListener('keydown', onKeyDown, true);
      stopMenu?.();
    };
  }, []);
}
