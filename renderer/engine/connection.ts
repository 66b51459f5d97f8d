import { createORPCClient } from '@orpc/client';
import { RPCLink } from '@orpc/client/websocket';
import { create } from 'zustand';
import type { Api } from '../../shared/contract';
import { apiUrl } from '../../shared/transport';
import type { Workspace } from '../../shared/workspace';
import { takeToken } from './token';

const RETRY_MS = 1000;

interface Engine {
  /** `refused`: an engine listens here, but does not take this page's token. */
  status: 'connecting' | 'connected' | 'lost' | 'refused';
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
    const listening = useEngine.getState().status === 'connecting' || (await isListening());
    if (!listening) useEngine.setState({ status: 'lost' });
    else useEngine.setState({ status: (await followWorkspace()) || !(await isListening()) ? 'lost' : 'refused' });
    await new Promise((resolve) => setTimeout(resolve, RETRY_MS));
  }
}

/** Resolves when the socket closes, to whether the engine had accepted it. */
async function followWorkspace(): Promise<boolean> {
  const websocket = new WebSocket(apiUrl(location.host, takeToken()));
  link = new RPCLink({ websocket });
  let accepted = false;
  try {
    for await (const workspace of await api.engine.watch()) {
      accepted = true;
      useEngine.setState({ status: 'connected', workspace });
    }
  } catch {
    // A closed socket ends the stream with an error that says no more than that.
  }
  websocket.close();
  return accepted;
}

// A socket does not say why it failed; a plain request tells a stopped engine from a wrong token.
const isListening = () =>
  fetch('/', { method: 'HEAD', cache: 'no-store' }).then(
    () => true,
    () => false,
  );
