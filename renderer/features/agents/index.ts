export { AgentList } from './AgentList';
export { installAgentDialog } from './dialogs';
