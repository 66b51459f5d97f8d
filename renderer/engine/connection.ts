import { createORPCClient } from '@orpc/client';
import type { RPCLink } from '@orpc/client/websocket';
import { create } from 'zustand';
import { version } from '../../package.json';
import type { Api } from '../../shared/contract';
import { apiUrl } from '../../shared/transport';
import type { Workspace } from '../../shared/workspace';
import { messageOf } from '../lib/errors';
import { isOutage, linkOver } from './link';
import { startingOnce } from './starting-once';
import { greetEngine, takeToken } from './token';
import { watchWorkspace } from './workspace-stream';

const RETRY_MS = 1000;

interface Engine {
  /** `refused`: an engine listens here, but not this page's. `mismatched`: it is of another version. */
  status: 'connecting' | 'connected' | 'lost' | 'refused' | 'mismatched' | 'failed';
  /** With `failed`, the error of the page or of the engine that ended the connection. */
  fault?: string;
  /** The last workspace that came, so the page stays in view while the engine is away. */
  workspace: Workspace | null;
}

export const useEngine = create<Engine>(() => ({ status: 'connecting', workspace: null }));
export const useConnected = () => useEngine((engine) => engine.status === 'connected');

let link: RPCLink<object>;

/** Always calls over the newest socket. */
export const api: Api = createORPCClient({
  call: (path, input, options) => startingOnce(path, input, () => link.call(path, input, options)),
});

/** Follows the workspace for as long as the page lives, connecting again whenever the socket closes. */
export async function stayConnected(): Promise<never> {
  for (;;) {
    useEngine.setState(await followEngine().then((status) => ({ status }), stateAfter));
    await new Promise((resolve) => setTimeout(resolve, RETRY_MS));
  }
}

function stateAfter(error: unknown): Partial<Engine> {
  if (isOutage(error)) return { status: 'lost' };
  return { status: 'failed', fault: messageOf(error) };
}

/** Ends when there is no connection, with the reason. */
async function followEngine(): Promise<Engine['status']> {
  const found = await greetEngine();
  if (found !== version) return found ? 'mismatched' : 'refused';
  const websocket = new WebSocket(apiUrl(location.host, takeToken()));
  link = linkOver(websocket);
  try {
    for await (const workspace of watchWorkspace(api)) useEngine.setState({ status: 'connected', workspace });
  } finally {
    websocket.close();
  }
  return 'lost';
}
