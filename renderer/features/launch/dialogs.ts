import { lazyDialog } from '../../ui/lazy-dialog';

export const newSessionDialog = lazyDialog(
  'new-session',
  async () => (await import('./NewSessionDialog')).NewSessionDialog,
);
export const startFromDialog = lazyDialog(
  'start-from',
  async () => (await import('./StartFromDialog')).StartFromDialog,
);
export const conversationDialog = lazyDialog(
  'conversation',
  async () => (await import('./ConversationDialog')).ConversationDialog,
);
