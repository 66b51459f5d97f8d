import { lazyDialog } from '../../ui/lazy-dialog';

export const requestDialog = lazyDialog('pull-request', async () => (await import('./RequestDialog')).RequestDialog);
