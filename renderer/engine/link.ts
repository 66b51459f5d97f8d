import { mapEventIterator, ORPCError } from '@orpc/client';
import { RPCLink } from '@orpc/client/websocket';
import { refuseOversized } from '../../shared/size-guard';

export class ConnectionLost extends Error {
  constructor(cause: unknown) {
    super('The connection to the engine was lost. Try again once it is back.', { cause });
  }
}

/** Whether the engine is away or refuses, as while it stops. A fault of its own is no outage, and must be shown. */
export const isOutage = (error: unknown) =>
  error instanceof ConnectionLost || (error instanceof ORPCError && error.code !== 'INTERNAL_SERVER_ERROR');

const isStream = (output: unknown): output is AsyncIterator<unknown> => Symbol.asyncIterator in Object(output);

/** A link whose calls and streams fail with `ConnectionLost` once the socket has closed. Other errors pass unchanged. */
export function linkOver(websocket: WebSocket): RPCLink<object> {
  const explain = (error: unknown) =>
    error instanceof ORPCError || websocket.readyState <= websocket.OPEN ? error : new ConnectionLost(error);

  async function explainErrors({ next }: { next: () => Promise<unknown> }) {
    const output = await next().catch((error: unknown) => Promise.reject(explain(error)));
    if (!isStream(output)) return output;
    return mapEventIterator(output, { value: async (value) => value, error: async (error) => explain(error) });
  }
  return new RPCLink({ websocket, interceptors: [explainErrors, refuseOversized] });
}
