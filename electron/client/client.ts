import { createORPCClient } from '@orpc/client';
import { RPCLink } from '@orpc/client/websocket';
import { once } from 'node:events';
import { WebSocket } from 'ws';
import type { Api } from '../../shared/contract';
import { refuseOversized } from '../../shared/size-guard';
import { apiUrl } from '../../shared/transport';
import type { DataFolder } from '../base/data-folder';
import { readEndpoint, type RunningEngine } from './endpoint-file';

const HANDSHAKE_MS = 10_000;

export interface Client {
  api: Api;
  endpoint: RunningEngine;
  /** Resolves when the connection has ended, from either side. */
  closed: Promise<unknown>;
  close(): void;
}

/** Connects to the engine that runs on a data folder. Null if there is none. */
export async function connect(data: DataFolder): Promise<Client | null> {
  const endpoint = await readEndpoint(data.endpoint);
  if (!endpoint) return null;
  const url = apiUrl(`127.0.0.1:${endpoint.port}`, endpoint.token);
  const socket = new WebSocket(url, { handshakeTimeout: HANDSHAKE_MS, maxPayload: 0 });
  const closed = new Promise((resolve) => socket.on('close', resolve).on('error', resolve));
  if (!(await once(socket, 'open').catch(() => null))) return null;
  // `ws` has all that the link uses of a browser's WebSocket, under slightly different types.
  const link = new RPCLink({ websocket: socket as unknown as globalThis.WebSocket, interceptors: [refuseOversized] });
  return { api: createORPCClient(link), endpoint, closed, close: () => socket.terminate() };
}
