import { z } from 'zod';
import { parseLeniently } from '../../base/jsonc';
import type { ToolServer } from '../common/adapter';
import { headersFor } from '../common/tool-server';

/** A bare action such as `"ask"` is short for one rule that covers everything. */
const rules = z
  .union([z.string().transform((action) => ({ '*': action })), z.record(z.string(), z.unknown())])
  .pipe(z.record(z.string(), z.unknown()))
  .catch({});

const config = z.looseObject({ permission: rules }).catch({ permission: {} });
const read = (text: string) => config.parse(parseLeniently(text, 'OpenCode’s settings'));

/** OpenCode has no flag for further folders, so they join the settings that the user passes in its environment. */
export function allowFolders(folders: string[], own = '{}'): string {
  const { permission, ...rest } = read(own);
  const external_directory = {
    ...rules.parse(permission.external_directory),
    ...Object.fromEntries(folders.map((folder) => [`${folder}/**`, 'allow'])),
  };
  return JSON.stringify({ ...rest, permission: { ...permission, external_directory } });
}

/** The rules for the server's tools come after the user's, and the last rule that matches wins. */
export function withServer(server: ToolServer, own = '{}'): string {
  const { permission, mcp, ...rest } = read(own);
  const entry = { type: 'remote', url: server.url, headers: headersFor(server), oauth: false };
  const allowed = Object.fromEntries(server.tools.map((tool) => [`${server.name}_${tool}`, 'allow']));
  return JSON.stringify({
    ...rest,
    mcp: { ...rules.parse(mcp), [server.name]: entry },
    permission: { ...permission, ...allowed },
  });
}

/**
 * Adds an agent that can only read `folder`. Its rules come after the user's, and the last rule that matches wins.
 * `resolved` is all of the user's settings, whose MCP servers can only be turned off by name.
 */
export function withReadOnlyAgent(name: string, folder: string, resolved: string, own = '{}'): string {
  const permission = {
    '*': 'deny',
    read: { '*': 'allow', '*.env': 'deny', '*.env.*': 'deny' },
    grep: 'allow',
    glob: 'allow',
    external_directory: { [`${folder}/**`]: 'allow' },
  };
  const agent = { [name]: { mode: 'primary', permission } };
  // Formatters and language servers are programs that it would start on the project's files.
  const quiet = { share: 'disabled', snapshot: false, formatter: false, lsp: false };
  const servers = Object.keys(rules.parse(read(resolved).mcp));
  const mcp = Object.fromEntries(servers.map((server) => [server, { enabled: false }]));
  return JSON.stringify({ ...read(own), ...quiet, mcp, agent, default_agent: name });
}
