import { lazyDialog } from '../../ui/lazy-dialog';

export const forkDialog = lazyDialog('fork', async () => (await import('./ForkDialog')).ForkDialog);
export const retryDialog = lazyDialog('retry', async () => (await import('./RetryDialog')).RetryDialog);
export const pickDialog = lazyDialog('pick', async () => (await import('./PickDialog')).PickDialog);
