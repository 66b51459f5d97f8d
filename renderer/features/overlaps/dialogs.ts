import { lazyDialog } from '../../ui/lazy-dialog';

export const overlapsDialog = lazyDialog('overlaps', async () => (await import('./OverlapsDialog')).OverlapsDialog);
