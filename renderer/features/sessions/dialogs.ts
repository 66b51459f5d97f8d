import { lazyDialog } from '../../ui/lazy-dialog';

export const renameDialog = lazyDialog('rename', async () => (await import('./RenameDialog')).RenameDialog);
export const closeSessionDialog = lazyDialog('close', async () => (await import('./CloseDialog')).CloseDialog);
export const sharedFolderDialog = lazyDialog(
  'shared-folder',
  async () => (await import('./SharedFolderDialog')).SharedFolderDialog,
);
