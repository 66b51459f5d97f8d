import { lazyDialog } from '../../ui/lazy-dialog';

export const addPaneDialog = lazyDialog('add-pane', async () => (await import('./AddPaneDialog')).AddPaneDialog);
