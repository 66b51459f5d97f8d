import { RPCHandler } from '@orpc/server/ws';
import { once } from 'node:events';
import { createServer, type IncomingMessage, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { WebSocketServer, type WebSocket } from 'ws';
import { MAX_MESSAGE_BYTES } from '../../shared/limits';
import type { Endpoint } from '../../shared/transport';
import { MCP_PATH } from '../features/memory/mcp-grants';
import { messageOf, Refusal } from '../base/refusal';
import { fromOwnPage, securityHeaders, tokenMatches } from './access';
import type { CallContext } from './connection';
import { dropWhenSilent, serveControl } from './control-socket';
import { assumeIdentity, readIdentity } from './identity';
import { pageServer } from './page';
import { createRouter } from '../engine/routes/router';
import type { Services } from '../engine/services';
import { serveShell, serveTerminal } from './terminal-socket';

/** Room for what a link wraps around a call's input. */
const ENVELOPE_BYTES = 64 * 1024;

export interface Server {
  endpoint: Endpoint;
  readonly clients: number;
  stopListening(): void;
  disconnectClients(): void;
}

/** Serves the built page in `pageFolder`, the API, the terminals and the agents' memory, on loopback only. */
export async function startServer(services: Services, pageFolder: string, port?: number): Promise<Server> {
  const last = readIdentity(services.context.data.identity);
  const api = new RPCHandler(createRouter(services));
  const sockets = new WebSocketServer({ noServer: true, maxPayload: MAX_MESSAGE_BYTES + ENVELOPE_BYTES });
  const page = pageServer(pageFolder);

  function serveApi(socket: WebSocket) {
    const connection: CallContext['connection'] = { caller: null };
    socket.on('close', () => connection.caller && services.context.environments.leave(connection.caller));
    void api.upgrade(socket, { context: { connection } });
  }

  const http = createServer((request, response) => {
    if (!fromOwnPage(request.headers)) return void response.writeHead(403).end();
    response.setHeaders(new Map(Object.entries(securityHeaders(request.headers.host ?? ''))));
    if (request.url?.startsWith('/hello?')) {
      const answer = hello(new URLSearchParams(request.url.slice('/hello'.length)));
      return void response.setHeader('Content-Type', 'application/json').end(JSON.stringify(answer));
    }
    if (request.url !== MCP_PATH) return page(request, response);
    serveMemory(services, request, response).catch((error) => {
      console.error(error);
      response.destroy();
    });
  });

  http.on('upgrade', (request, connection, head) => {
    connection.on('error', () => connection.destroy());
    const reject = (status: string) => void connection.end(`HTTP/1.1 ${status}\r\nConnection: close\r\n\r\n`);
    const [route, query] = (request.url ?? '').split('?');
    const parameters = new URLSearchParams(query);
    if (!fromOwnPage(request.headers) || !tokenMatches(parameters.get('token'), token)) return reject('403 Forbidden');
    const session = services.sessions.list().find(({ row }) => row.id === parameters.get('session'));
    if (route !== '/control' && route !== (session ? '/terminal' : '/api')) return reject('404 Not Found');

    sockets.handleUpgrade(request, connection, head, (socket) => {
      // `ws` closes the socket by itself, with a code that tells the client what was wrong.
      socket.on('error', () => {});
      socket.on('close', services.context.changes.announce);
      services.context.changes.announce();
      if (session && parameters.has('shell')) serveShell(socket, session);
      else if (session) serveTerminal(socket, session, services.context.display);
      else if (route === '/control') serveControl(socket, services);
      else serveApi(socket);
      if (route === '/api' && request.headers.origin) dropWhenSilent(socket);
    });
  });

  const listen = (at: number) => once(http.listen(at, '127.0.0.1'), 'listening');
  await (port === undefined ? listen(last.port).catch(() => listen(0)) : listen(port)).catch((error) => {
    throw new Refusal(
      `Cannot use port ${port} (${messageOf(error)}). Choose another, or leave the choice to Turnwise.`,
    );
  });

  const { port: taken } = http.address() as AddressInfo;
  const { token, hello } = assumeIdentity(services.context.data.identity, last.secret, taken);
  const endpoint = { port: taken, token };
  services.context.mcpGrants.port = endpoint.port;

  return {
    endpoint,
    get clients() {
      return sockets.clients.size;
    },
    stopListening() {
      http.close();
      http.closeAllConnections();
    },
    disconnectClients: () => sockets.clients.forEach((socket) => socket.terminate()),
  };
}

async function serveMemory({ context, memories }: Services, request: IncomingMessage, response: ServerResponse) {
  const holder = context.mcpGrants.holderOf(request.headers.authorization);
  // Not 401, on which an agent would start to sign in.
  if (!holder) return void response.writeHead(403).end();
  const { serveMcp } = await import('../features/memory/mcp-http');
  await serveMcp(request, response, memories, holder, context.changes.announce);
}
