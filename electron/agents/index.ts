export { adapters } from './adapters';
export { agentEntries, editsOfAgents } from './agent-settings';
export { AgentCatalog, findProgram, overridden, waitsForKeys, type Launchable } from './catalog';
export type { AgentEvent, Draft, Launch, ToolServer } from './common/adapter';
export { pastProxy } from './common/tool-server';
export { SHELL, takesPrompts } from './shell';
export { parseJson } from './signals/files';
export { isCommand, paste } from './signals/prompt-text';
