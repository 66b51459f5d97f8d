import type { WebSocket } from 'ws';
import type { ControlRequest, StillBusy } from '../../shared/handshake';
import { isLive } from '../../shared/workspace';
import type { Sessions } from '../sessions';

const PING_MS = 20_000;

/** Lets any version of Turnwise stop this engine, whatever has become of the API. */
export function serveControl(socket: WebSocket, sessions: Sessions, stopEngine: () => void): void {
  socket.on('message', (data: Buffer) => {
    const request = data.toString() as ControlRequest;
    const liveSessions = sessions.active().filter(isLive).length;
    if (request === 'stop' || (request === 'stop-if-idle' && liveSessions === 0)) stopEngine();
    else socket.send(JSON.stringify({ liveSessions } satisfies StillBusy));
  });
}

/** A page behind a tunnel that died in silence would otherwise count as looking at its session for hours. */
export function dropWhenSilent(socket: WebSocket): void {
  let answered = true;
  const timer = setInterval(() => {
    if (!answered) return socket.terminate();
    answered = false;
    socket.ping();
  }, PING_MS);
  socket.on('pong', () => (answered = true)).on('close', () => clearInterval(timer));
}
