import { lazyDialog } from '../../ui/lazy-dialog';

export const goalDialog = lazyDialog('goal', async () => (await import('./GoalDialog')).GoalDialog);
