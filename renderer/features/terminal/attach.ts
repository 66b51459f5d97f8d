import { FitAddon } from '@xterm/addon-fit';
import type { Terminal } from '@xterm/xterm';
import { MAX_MESSAGE_BYTES } from '../../../shared/limits';
import { OVERSIZED } from '../../../shared/size-guard';
import { terminalUrl, type TerminalMessage, type ViewerMessage } from '../../../shared/transport';
import { takeToken } from '../../engine/token';
import { showError } from '../../ui/toasts';

const RESIZE_DELAY_MS = 40;

interface Options {
  /** A terminal beside the agent, or null for the agent's. */
  tab: string | null;
  /** Called before the screen is wiped to be drawn afresh. */
  beforeReset?: () => void;
}

/** Joins an opened terminal to a session's socket, and returns the function that parts them. */
export function attach(terminal: Terminal, sessionId: string, { tab, beforeReset }: Options): () => void {
  const socket = new WebSocket(terminalUrl(location.host, takeToken(), sessionId, tab));
  socket.binaryType = 'arraybuffer';
  const detached = new AbortController();
  const { signal } = detached;

  const send = (data: string | Uint8Array<ArrayBuffer>) => {
    if (data.length > MAX_MESSAGE_BYTES) showError(OVERSIZED);
    else if (socket.readyState === WebSocket.OPEN) socket.send(data);
    else if (socket.readyState === WebSocket.CONNECTING) socket.addEventListener('open', () => socket.send(data));
  };
  const tell = (message: ViewerMessage) => send(JSON.stringify(message));

  const receive = async (data: ArrayBuffer | string) => {
    if (signal.aborted) return;
    if (typeof data !== 'string') {
      return terminal.write(new Uint8Array(data), () => tell({ type: 'ack', bytes: data.byteLength }));
    }
    const message: TerminalMessage = JSON.parse(data);
    // A size holds from its place in the output on, so what came before is drawn first.
    await new Promise<void>((resolve) => terminal.write('', resolve));
    if (signal.aborted) return;
    if (message.type === 'screen') {
      beforeReset?.();
      terminal.reset();
      terminal.options.windowsPty = message.windowsPty ?? {};
    }
    terminal.resize(message.cols, message.rows);
  };
  let received = Promise.resolve();
  socket.addEventListener('message', ({ data }) => {
    received = received.then(() => receive(data));
  });

  const stopFitting = watchRoom(terminal, (size) => tell({ type: 'resize', ...size }));
  const encoder = new TextEncoder();
  const inputs = [
    terminal.onData((text) => send(encoder.encode(text))),
    terminal.onBinary((bytes) => send(Uint8Array.from(bytes, (byte) => byte.charCodeAt(0)))),
  ];

  return () => {
    detached.abort();
    stopFitting();
    for (const input of inputs) input.dispose();
    // Closing a socket before it opens logs an error, and drops the keys that wait for it.
    if (socket.readyState === WebSocket.CONNECTING) socket.addEventListener('open', () => socket.close());
    else socket.close();
  };
}

/** Reports how many cells fit: now, when the room or the cells change, and on focus, as another window may have set its own size. */
function watchRoom(terminal: Terminal, report: (size: { cols: number; rows: number }) => void): () => void {
  const fit = new FitAddon();
  terminal.loadAddon(fit);
  const measure = () => {
    // A pane that fills the window for a while has its terminal covered, and the program need not redraw for that.
    const size = terminal.element!.closest('[data-keep-size]') ? undefined : fit.proposeDimensions();
    if (size) report({ cols: Math.min(size.cols, 1000), rows: Math.min(size.rows, 1000) });
  };
  let timer: number | undefined;
  const measureSoon = () => {
    clearTimeout(timer);
    timer = window.setTimeout(measure, RESIZE_DELAY_MS);
  };
  const observer = new ResizeObserver(measureSoon);
  // A font or a renderer changes the cells. Other dimensions follow the engine, and two windows would fight over them.
  const cellSize = () => JSON.stringify(terminal.dimensions?.device.cell);
  let cell = cellSize();
  const cells = terminal.onDimensionsChange(() => {
    if (cell !== cellSize() && !terminal.element!.closest('[inert]')) measureSoon();
    cell = cellSize();
  });
  const { element, textarea } = terminal;
  observer.observe(element!.parentElement!);
  textarea!.addEventListener('focus', measure);
  measure();
  return () => {
    clearTimeout(timer);
    observer.disconnect();
    cells.dispose();
    textarea!.removeEventListener('focus', measure);
    fit.dispose();
  };
}
