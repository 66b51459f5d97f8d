import { lazyDialog } from '../../ui/lazy-dialog';

export const restoreDialog = lazyDialog('restore', async () => (await import('./RestoreDialog')).RestoreDialog);
