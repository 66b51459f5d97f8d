import type { Feature } from '../../state/feature';
import { landingCommands } from './commands';

export { showLanding } from './commands';

export const landing: Feature = {
  useCommands: ({ session }) => ({ general: session && landingCommands(session) }),
};
