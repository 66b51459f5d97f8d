import { Keyboard, PanelLeft } from 'lucide-react';
import { KEYS } from '../lib/keys';
import type { Feature } from '../state/feature';
import { focusView } from '../ui/focus';
import { shortcutsDialog } from './dialogs';

export const keyboard: Feature = {
  useCommands: ({ project }) => ({
    general: [
      project && { title: 'Go to the sidebar, or back', icon: PanelLeft, key: KEYS.sidebar, run: toggleSidebarFocus },
      { title: 'Keyboard shortcuts', icon: Keyboard, key: KEYS.shortcuts, run: () => shortcutsDialog.open({}) },
    ],
  }),
};

/** Moves the keyboard to the sidebar's current row, or from the sidebar back to the work. */
function toggleSidebarFocus() {
  const sidebar = document.querySelector('[data-sidebar]');
  if (sidebar?.contains(document.activeElement)) return focusView();
  const row = sidebar?.querySelector<HTMLElement>('[aria-current=true]') ?? sidebar?.querySelector('button');
  // After a palette that is closing has handed the keyboard back.
  requestAnimationFrame(() => row?.focus());
}
