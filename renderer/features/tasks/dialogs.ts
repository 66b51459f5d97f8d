import { lazyDialog } from '../../ui/lazy-dialog';

export const newTaskDialog = lazyDialog('new-task', async () => (await import('./NewTaskDialog')).NewTaskDialog);
export const keepAttemptDialog = lazyDialog('keep-attempt', async () => (await import('./KeepDialog')).KeepDialog);
