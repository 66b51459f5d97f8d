import { createORPCClient } from '@orpc/client';
import { RPCLink } from '@orpc/client/websocket';
import { create } from 'zustand';
import { version } from '../../package.json';
import type { Api } from '../../shared/contract';
import { refuseOversized } from '../../shared/size-guard';
import { apiUrl } from '../../shared/transport';
import { followWorkspace, type Workspace } from '../../shared/workspace';
import { greetEngine, takeToken } from './token';

const RETRY_MS = 1000;

interface Engine {
  /** `refused`: an engine listens here, but not this page's. `mismatched`: it is of another version. */
  status: 'connecting' | 'connected' | 'lost' | 'refused' | 'mismatched';
  /** The last that was heard, so the page stays in view while the engine is away. */
  workspace: Workspace | null;
}

export const useEngine = create<Engine>(() => ({ status: 'connecting', workspace: null }));
export const useConnected = () => useEngine((engine) => engine.status === 'connected');

let link: RPCLink<object>;

/** Always calls over the newest socket. */
export const api: Api = createORPCClient({ call: (path, input, options) => link.call(path, input, options) });

/** Follows the workspace for as long as the page lives, connecting again whenever the socket closes. */
export async function stayConnected(): Promise<never> {
  for (;;) {
    // A closed socket ends the stream with an error that says no more than that.
    useEngine.setState({ status: await followEngine().catch(() => 'lost' as const) });
    await new Promise((resolve) => setTimeout(resolve, RETRY_MS));
  }
}

/** Ends when there is no connection, with the reason. */
async function followEngine(): Promise<Engine['status']> {
  const found = await greetEngine();
  if (found !== version) return found ? 'mismatched' : 'refused';
  const websocket = new WebSocket(apiUrl(location.host, takeToken()));
  link = new RPCLink({ websocket, interceptors: [refuseOversized] });
  try {
    for await (const workspace of followWorkspace(await api.engine.watch()))
      useEngine.setState({ status: 'connected', workspace });
  } finally {
    websocket.close();
  }
  return 'lost';
}
