import type { Feature } from '../../state/feature';
import { settingsCommands } from './commands';
import { QuotaNotices } from './QuotaNotices';

export { settingsDialog } from './dialogs';

export const settings: Feature = {
  WorkspaceNotices: QuotaNotices,
  useCommands: ({ workspace }) => ({ general: settingsCommands(workspace) }),
};
