import type { WebSocket } from 'ws';
import { viewerMessage, type TerminalMessage } from '../../shared/transport';
import type { Context, Session } from '../sessions';
import type { Size, Terminal } from '../terminal';

const POLICY_VIOLATION = 1008;

/** Shows the session's current launch on a socket, and takes its keys. */
export function serveTerminal(socket: WebSocket, { run, lastScreen }: Session, display: Context['display']): void {
  const press = (keys: Buffer) => void run?.keyboard.press(keys).catch(console.error);
  serve(socket, run?.terminal, press, (size) => (display.size = size));
  if (run) return;
  void lastScreen.read().then((saved) => {
    const { cols, rows } = saved ?? display.size;
    send(socket, { type: 'screen', cols, rows });
    if (saved) send(socket, Buffer.from(saved.picture));
  });
}

export function serveSideTerminal(socket: WebSocket, terminal: Terminal | undefined): void {
  serve(socket, terminal, (keys) => terminal?.write(keys));
}

const send = (socket: WebSocket, message: TerminalMessage | Buffer) =>
  socket.send(Buffer.isBuffer(message) ? message : JSON.stringify(message));

function serve(
  socket: WebSocket,
  terminal: Terminal | undefined,
  press: (keys: Buffer) => void,
  onSize?: (size: Size) => void,
) {
  const viewer = terminal?.attach((message) => send(socket, message));
  socket.on('close', () => viewer && terminal?.detach(viewer));
  socket.on('message', (data: Buffer, isBinary) => {
    if (isBinary) return press(data);
    try {
      const message = viewerMessage.parse(JSON.parse(data.toString()));
      if (message.type === 'ack') return viewer?.acknowledge(message.bytes);
      const size = { cols: message.cols, rows: message.rows };
      onSize?.(size);
      terminal?.resize(size);
    } catch {
      socket.close(POLICY_VIOLATION, 'Malformed message');
    }
  });
}
