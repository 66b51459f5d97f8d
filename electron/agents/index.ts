export { adapters } from './adapters';
export { agentEntries, editsOfAgents } from './agent-settings';
export { AgentCatalog, findProgram, overridden, waitsForKeys, type Launchable } from './catalog';
export type { AgentEvent, Draft, Launch, ToolServer } from './common/adapter';
export { copyConversation, listConversations } from './conversations';
export { pastProxy } from './common/tool-server';
export { parseJson } from './signals/files';
export { withoutPick } from './signals/flags';
export { isCommand, paste } from './signals/prompt-text';
