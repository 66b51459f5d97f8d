import type { Feature } from '../../state/feature';
import { BaseNotice } from './BaseNotice';
import { launchCommands } from './commands';

export { launchAgent } from './actions';
export { useAgentChoices } from './agent-choices';
export { AgentChoiceFields } from './AgentChoiceFields';
export { useBaseState } from './base-state';
export { BaseField } from './BaseField';
export { BaseOffers } from './BaseOffers';
export { newSessionDialog } from './dialogs';
export { NoSession } from './NoSession';

export const launch: Feature = {
  AboveTerminal: BaseNotice,
  useCommands: (context) => ({ general: launchCommands(context) }),
};
