import { lazyDialog } from '../../ui/lazy-dialog';

export const landDialog = lazyDialog('land', async () => (await import('./LandDialog')).LandDialog);
export const updateFromBaseDialog = lazyDialog(
  'update-from-base',
  async () => (await import('./UpdateDialog')).UpdateDialog,
);
export const undoLandingDialog = lazyDialog(
  'undo-landing',
  async () => (await import('./UndoLandingDialog')).UndoLandingDialog,
);
