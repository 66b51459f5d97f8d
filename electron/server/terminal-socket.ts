import type { WebSocket } from 'ws';
import { viewerMessage, type TerminalMessage } from '../../shared/transport';
import type { Context } from '../sessions/context';
import type { Session } from '../sessions/session';

const POLICY_VIOLATION = 1008;

/** Shows the session's current launch on a socket, and takes its keys. */
export function serveTerminal(socket: WebSocket, { run, lastScreen }: Session, display: Context['display']): void {
  const send = (message: TerminalMessage | Buffer) =>
    socket.send(Buffer.isBuffer(message) ? message : JSON.stringify(message));
  const viewer = run?.terminal.attach(send);
  if (!viewer) {
    void lastScreen.read().then((saved) => {
      const { cols, rows } = saved ?? display.size;
      send({ type: 'screen', cols, rows });
      if (saved) send(Buffer.from(saved.picture));
    });
  }

  socket.on('close', () => viewer && run?.terminal.detach(viewer));
  socket.on('message', (data: Buffer, isBinary) => {
    if (isBinary) return void run?.keyboard.press(data).catch(console.error);
    try {
      const message = viewerMessage.parse(JSON.parse(data.toString()));
      if (message.type === 'ack') return viewer?.acknowledge(message.bytes);
      display.size = { cols: message.cols, rows: message.rows };
      run?.terminal.resize(display.size);
    } catch {
      socket.close(POLICY_VIOLATION, 'Malformed message');
    }
  });
}
