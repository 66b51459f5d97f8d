import { lazyDialog } from '../ui/lazy-dialog';

export const paletteDialog = lazyDialog('palette', async () => (await import('./Palette')).Palette, {
  allowsShortcuts: true,
});
export const shortcutsDialog = lazyDialog('shortcuts', async () => (await import('./ShortcutSheet')).ShortcutSheet, {
  allowsShortcuts: true,
});
