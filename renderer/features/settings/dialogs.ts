import { lazyDialog } from '../../ui/lazy-dialog';

export const settingsDialog = lazyDialog('settings', async () => (await import('./SettingsDialog')).SettingsDialog);
