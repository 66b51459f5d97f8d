import { lazyDialog } from '../../ui/lazy-dialog';

export const installAgentDialog = lazyDialog(
  'install-agent',
  async () => (await import('./InstallAgentDialog')).InstallAgentDialog,
);
