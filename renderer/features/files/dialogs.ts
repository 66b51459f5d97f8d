import { lazyDialog } from '../../ui/lazy-dialog';

export const quickOpenDialog = lazyDialog('quick-open', async () => (await import('./QuickOpen')).QuickOpen, {
  allowsShortcuts: true,
});

export const searchFilesDialog = lazyDialog('search-files', async () => (await import('./SearchFiles')).SearchFiles, {
  allowsShortcuts: true,
});

export const pathDialog = lazyDialog('file-path', async () => (await import('./PathDialog')).PathDialog);
