import { lazyDialog } from '../../ui/lazy-dialog';

export const setupOutputDialog = lazyDialog(
  'setup-output',
  async () => (await import('./SetupOutputDialog')).SetupOutputDialog,
);
