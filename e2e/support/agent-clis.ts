import path from 'node:path';

/** The package that pins the real agents. */
export const AGENT_CLIS = path.join(import.meta.dirname, '../agent-clis');
