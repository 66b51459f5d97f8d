import type { Feature } from '../../state/feature';
import { launchCommands } from './commands';

export { launchAgent } from './actions';
export { BaseField } from './BaseField';
export { newSessionDialog } from './dialogs';
export { NoSession } from './NoSession';

export const launch: Feature = {
  useCommands: (context) => ({ general: launchCommands(context) }),
};
