import { writeFile } from 'node:fs/promises';
import path from 'node:path';
import type { ToolServer } from './adapter';

export const headersFor = ({ token }: ToolServer) => ({ Authorization: `Bearer ${token}` });

/** Writes the server into the launch's private folder, since every user of the machine can read a process's arguments. */
export async function writeMcpConfig(scratch: string, server: ToolServer, options: object): Promise<string> {
  const file = path.join(scratch, 'mcp.json');
  const entry = { type: 'http', url: server.url, headers: headersFor(server), ...options };
  await writeFile(file, JSON.stringify({ mcpServers: { [server.name]: entry } }), { mode: 0o600 });
  return file;
}

/** Exempts the server from the user's proxy, which could not reach it and must not see its credential. */
export function pastProxy(env: Record<string, string>, { url }: ToolServer): Record<string, string> {
  // With no proxy named here, a `no_proxy` would make some programs ignore the system's proxy settings.
  if (!Object.keys(env).some((name) => /^(https?|all)_proxy$/i.test(name) && env[name])) return {};
  const given = Object.keys(env).filter((name) => /^no_proxy$/i.test(name) && env[name]);
  const exempt = (name: string) => {
    const hosts = env[name] || env[given[0] ?? ''];
    return hosts === '*' ? hosts : [hosts, new URL(url).hostname].filter(Boolean).join(',');
  };
  // Programs differ in which spelling they read. On Windows both are one variable.
  const names = process.platform === 'win32' ? [given[0] ?? 'NO_PROXY'] : ['NO_PROXY', 'no_proxy'];
  return Object.fromEntries(names.map((name) => [name, exempt(name)]));
}
