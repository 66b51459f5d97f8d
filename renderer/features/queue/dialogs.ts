import { lazyDialog } from '../../ui/lazy-dialog';

export const queuePromptDialog = lazyDialog(
  'queue-prompt',
  async () => (await import('./QueuePromptDialog')).QueuePromptDialog,
);
