import type { Feature } from '../../state/feature';
import { landingCommands } from './commands';

export { showLanding } from './commands';
export { updateFromBaseDialog } from './dialogs';
export { finishSession } from './finish';

export const landing: Feature = {
  useCommands: ({ session }) => ({ general: session && landingCommands(session) }),
};
