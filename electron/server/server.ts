import type { AnyRouter } from '@orpc/server';
import { RPCHandler } from '@orpc/server/ws';
import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { WebSocketServer, type WebSocket } from 'ws';
import { STOPPED_UNSAVED } from '../../shared/handshake';
import { MAX_MESSAGE_BYTES } from '../../shared/limits';
import type { Endpoint } from '../../shared/transport';
import { messageOf, Refusal } from '../base/refusal';
import type { CallContext, Context, HttpHandler, Sessions } from '../sessions';
import { fromOwnPage, securityHeaders, tokenMatches } from './access';
import { dropWhenSilent, serveControl } from './control-socket';
import { assumeIdentity, readIdentity } from './identity';
import { pageServer } from './page';
import { serveSideTerminal, serveTerminal } from './terminal-socket';

/** Room for what a link wraps around a call's input. */
const ENVELOPE_BYTES = 64 * 1024;

export interface Server {
  endpoint: Endpoint;
  readonly clients: number;
  stopListening(): void;
  /** `unsaved` counts the sessions with a turn that the disk had no room for. */
  disconnectClients(unsaved: number): void;
}

export interface ServerOptions {
  context: Context;
  sessions: Sessions;
  router: AnyRouter;
  http: Record<string, HttpHandler>;
  /** The built renderer. */
  pageFolder: string;
  port?: number;
  stopEngine(): void;
}

/** Serves the page, the API, the terminals and the features' HTTP paths, on loopback only. */
export async function startServer(options: ServerOptions): Promise<Server> {
  const { context, sessions, pageFolder, port } = options;
  const handlers = new Map(Object.entries(options.http));
  const clientsChanged = () => context.changes.announce('clients');
  const last = readIdentity(context.data.identity);
  const api = new RPCHandler<CallContext>(options.router);
  const sockets = new WebSocketServer({ noServer: true, maxPayload: MAX_MESSAGE_BYTES + ENVELOPE_BYTES });
  const controls = new WeakSet<WebSocket>();
  const page = pageServer(pageFolder);

  function serveApi(socket: WebSocket) {
    const connection: CallContext['connection'] = { caller: null };
    socket.on('close', () => connection.caller && context.environments.leave(connection.caller));
    void api.upgrade(socket, { context: { connection } });
  }

  const http = createServer((request, response) => {
    if (!fromOwnPage(request.headers)) return void response.writeHead(403).end();
    response.setHeaders(new Map(Object.entries(securityHeaders(request.headers.host ?? ''))));
    if (request.url?.startsWith('/hello?')) {
      const answer = hello(new URLSearchParams(request.url.slice('/hello'.length)));
      return void response.setHeader('Content-Type', 'application/json').end(JSON.stringify(answer));
    }
    const handler = handlers.get(request.url ?? '');
    if (!handler) return page(request, response);
    handler(request, response).catch((error) => {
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
    const session = sessions.find(parameters.get('session') ?? '');
    if (route !== '/control' && route !== (session ? '/terminal' : '/api')) return reject('404 Not Found');

    sockets.handleUpgrade(request, connection, head, (socket) => {
      // `ws` closes the socket by itself, with a code that tells the client what was wrong.
      socket.on('error', () => {});
      socket.on('close', clientsChanged);
      clientsChanged();
      if (route === '/control') controls.add(socket);
      const tab = parameters.get('tab');
      if (session && tab) serveSideTerminal(socket, session.beside.terminalOf(tab));
      else if (session) serveTerminal(socket, session, context.display);
      else if (route === '/control') serveControl(socket, sessions, () => options.stopEngine());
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
  const { token, hello } = assumeIdentity(context.data.identity, last.secret, taken);
  const endpoint = { port: taken, token };

  return {
    endpoint,
    get clients() {
      return sockets.clients.size;
    },
    stopListening() {
      http.close();
      http.closeAllConnections();
    },
    disconnectClients(unsaved) {
      for (const socket of sockets.clients) {
        if (unsaved > 0 && controls.has(socket)) socket.close(STOPPED_UNSAVED, String(unsaved));
        socket.terminate();
      }
    },
  };
}
