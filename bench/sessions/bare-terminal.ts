import type { Page } from '@playwright/test';
import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import path from 'node:path';
import { spawn } from 'node-pty';
import { WebSocketServer } from 'ws';
import { SCROLLBACK_LINES } from '../../shared/transport';

const XTERM = path.join(import.meta.dirname, '../../node_modules/@xterm/xterm');
/** Without any pause, xterm throws output away once 50 MB of it wait. */
const MAX_UNDRAWN = 8 * 1024 * 1024;

/** The baseline: a shell in node-pty, feeding one xterm in `page` through a socket. Returns the function that ends it. */
export async function bareTerminal(page: Page, size: { cols: number; rows: number }, env: Record<string, string>) {
  const http = createServer((_, response) => response.setHeader('content-type', 'text/html').end('<body></body>'));
  await once(http.listen(0, '127.0.0.1'), 'listening');
  const pty = spawn('/bin/bash', [], { ...size, env });
  new WebSocketServer({ server: http }).on('connection', (socket) => {
    let undrawn = 0;
    pty.onData((data) => {
      socket.send(data);
      if ((undrawn += data.length) > MAX_UNDRAWN) pty.pause();
    });
    socket.on('message', (data: Buffer, isKeys) => {
      if (isKeys) pty.write(data);
      else if ((undrawn -= Number(data.toString())) <= MAX_UNDRAWN) pty.resume();
    });
  });

  await page.goto(`http://127.0.0.1:${(http.address() as AddressInfo).port}`);
  await page.addStyleTag({ path: path.join(XTERM, 'css/xterm.css') });
  await page.addScriptTag({ path: path.join(XTERM, 'lib/xterm.js') });
  await page.evaluate(`new Promise((opened) => {
    const terminal = new Terminal(${JSON.stringify({ ...size, scrollback: SCROLLBACK_LINES, fontSize: 13 })});
    const socket = new WebSocket('ws://' + location.host);
    terminal.open(document.body);
    terminal.focus();
    terminal.onData((keys) => socket.send(new TextEncoder().encode(keys)));
    socket.onmessage = ({ data }) => terminal.write(data, () => socket.send(String(data.length)));
    socket.onopen = () => opened();
  })`);
  return () => {
    pty.kill();
    http.close();
  };
}
