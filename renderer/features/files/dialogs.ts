import { lazyDialog } from '../../ui/lazy-dialog';

export const quickOpenDialog = lazyDialog('quick-open', async () => (await import('./QuickOpen')).QuickOpen, {
  allowsShortcuts: true,
});
