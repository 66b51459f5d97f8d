import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import http from 'node:http';
import net, { type AddressInfo } from 'node:net';
import { parseArgs } from 'node:util';

/** The server inside one OpenCode process, which carries the events of that process alone. */
export interface Server {
  port: number;
  username: string;
  password: string;
}

/** A request that arrives just as the port opens is never answered. */
const ANSWER_TIMEOUT_MS = 2000;

/** Chooses a port and a password, unless the user has. */
export async function planServer(args: string[], env: Record<string, string>): Promise<Server> {
  const { values } = parseArgs({ args, options: { port: { type: 'string' } }, strict: false });
  return {
    port: Number(values.port) || (await freePort()),
    username: env.OPENCODE_SERVER_USERNAME || 'opencode',
    password: env.OPENCODE_SERVER_PASSWORD || randomBytes(24).toString('hex'),
  };
}

async function freePort(): Promise<number> {
  const probe = net.createServer().listen(0, '127.0.0.1');
  await once(probe, 'listening');
  const { port } = probe.address() as AddressInfo;
  await once(probe.close(), 'close');
  return port;
}

/** A request with a `body` is a POST. */
export function ask(
  { port, username, password }: Server,
  path: string,
  signal: AbortSignal,
  { body, timeoutMs = ANSWER_TIMEOUT_MS }: { body?: object; timeoutMs?: number } = {},
): Promise<http.IncomingMessage> {
  const post = body && { method: 'POST', headers: { 'content-type': 'application/json' } };
  const options = { host: '127.0.0.1', port, path, auth: `${username}:${password}`, agent: false, signal, ...post };
  return new Promise((resolve, reject) => {
    const request = http.request({ ...options, timeout: timeoutMs }, (response) => {
      request.setTimeout(0);
      if (response.statusCode! < 300) resolve(response);
      else request.destroy(new Error(`OpenCode answered ${response.statusCode}.`));
    });
    request.on('timeout', () => request.destroy(new Error('OpenCode did not answer.'))).on('error', reject);
    request.end(body && JSON.stringify(body));
  });
}
