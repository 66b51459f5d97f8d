import { lazyDialog } from '../../ui/lazy-dialog';

export const expireEarlyDialog = lazyDialog(
  'expire-early',
  async () => (await import('./ExpireEarlyDialog')).ExpireEarlyDialog,
);
export const discardDialog = lazyDialog('discard', async () => (await import('./DiscardDialog')).DiscardDialog);
export const cleanUpDialog = lazyDialog('clean-up', async () => (await import('./CleanUpDialog')).CleanUpDialog);
