import { json } from 'node:stream/consumers';
import { setTimeout as sleep } from 'node:timers/promises';
import type { AgentTerminal } from '../common/adapter';
import { parseJson } from '../signals/files';
import type { Source } from '../signals/follow';
import { linesOf } from '../signals/stream-lines';
import { showsEmptyInput } from './input';
import type { OpenCodeSignal } from './interpreter';
import { ask, type Server } from './server';

const RECONNECT_MS = 100;

/** Follows the server's event stream, and the screen until it first shows the input. */
export function openCodeSource(
  server: Server | undefined,
  { screen }: AgentTerminal,
  push: (signal: OpenCodeSignal) => void,
): Source<OpenCodeSignal> {
  const stop = new AbortController();
  let ready = false;

  async function listen(server: Server) {
    const stream = await ask(server, '/event', stop.signal);
    try {
      // The stream does not tell what was missed. Its events wait meanwhile, so none is older than this answer.
      push({ statuses: await json(await ask(server, '/session/status', stop.signal)) });
      if (stream.destroyed) return;
      for await (const line of linesOf(stream)) {
        if (line.startsWith('data:')) push({ event: parseJson(line.slice('data:'.length)) });
      }
    } finally {
      stream.destroy();
    }
  }

  async function keepListening(server: Server) {
    while (!stop.signal.aborted) {
      // The port is closed until OpenCode has started, and the stream ends whenever it reloads its settings.
      await listen(server).catch(() => {});
      await sleep(RECONNECT_MS);
    }
  }

  if (server) void keepListening(server);
  return {
    poll() {
      if (ready || !showsEmptyInput(screen)) return [];
      ready = true;
      return [{ ready }];
    },
    close: () => stop.abort(),
  };
}
