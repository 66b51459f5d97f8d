import { lazyDialog } from '../../ui/lazy-dialog';

export const openRepositoryDialog = lazyDialog(
  'open-repository',
  async () => (await import('./OpenRepositoryDialog')).OpenRepositoryDialog,
);
