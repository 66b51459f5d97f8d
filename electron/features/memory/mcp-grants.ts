import { randomBytes } from 'node:crypto';
import type { ToolServer } from '../../agents';
import { sha256 } from './chart';
import { memoryNote } from './note';

export const MCP_PATH = '/mcp';

/** Each agent spells the tools' full names in its own way. */
export const MCP_NOTE = memoryNote({
  ask: 'use the `ask` tool of the turnwise MCP server',
  chart: 'use its `chart` tool',
  unchart: 'use its `unchart` tool',
});

/** Whose launch a credential belongs to. */
export interface GrantOwner {
  sessionId: string;
  cwd: string;
  /** The agent's name. */
  by: string;
}

/** The credentials of live launches. Each opens the memory's tools, in one checkout, and nothing else. */
export class McpGrants {
  /** The engine's, once it listens. */
  port = 0;
  /** By digest, so that the time of a lookup tells nothing about a credential. */
  readonly #holders = new Map<string, GrantOwner>();

  issue(holder: GrantOwner): ToolServer {
    // The MCP server's code loads while the agent starts, since an agent holds back its first prompt only briefly for a
    // server.
    import('./mcp-http').catch(console.error);
    const token = randomBytes(32).toString('hex');
    this.#holders.set(sha256(token), holder);
    const url = `http://127.0.0.1:${this.port}${MCP_PATH}`;
    return { name: 'turnwise', url, token, tools: ['ask', 'chart', 'unchart'], note: MCP_NOTE };
  }

  revoke({ token }: ToolServer): void {
    this.#holders.delete(sha256(token));
  }

  holderOf(authorization = ''): GrantOwner | undefined {
    return this.#holders.get(sha256(authorization.replace(/^Bearer /i, '')));
  }
}
