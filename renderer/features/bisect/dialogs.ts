import { lazyDialog } from '../../ui/lazy-dialog';

export const bisectOutputDialog = lazyDialog(
  'bisect-output',
  async () => (await import('./BisectOutputDialog')).BisectOutputDialog,
);
