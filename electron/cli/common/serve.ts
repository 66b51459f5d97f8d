import { messageOf } from '../../base/refusal';
import type { StartFailure } from '../../client';
import type { Engine, ServeOptions } from '../../engine';

/** Time for the command that started the engine to connect. */
const FIRST_CLIENT_MS = 15_000;
/** Time for a script's next command to find the engine still there. */
const LINGER_MS = 1500;

/** Runs the engine in this process until a signal or a client stops it. */
export async function serve(options: ServeOptions = {}): Promise<Engine> {
  // This variable has made this Electron a Node, and would do the same to every Electron that a hook or an editor starts.
  delete process.env.ELECTRON_RUN_AS_NODE;
  // Loaded late, so that commands that are only clients start fast.
  const { startOwnEngine } = await import('../../engine/own-engine');
  const engine = await startOwnEngine(options);
  for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP']) process.on(signal, () => void engine.stop());
  return engine;
}

export async function serveUntilUnused(options: ServeOptions): Promise<Engine> {
  const engine = await serve(options).catch(async (error) => {
    const { EngineRunning } = await import('../../client/engine-lock');
    const failure: StartFailure = { message: messageOf(error), rival: error instanceof EngineRunning };
    if (process.connected) await new Promise((sent) => process.send?.(failure, sent));
    throw error;
  });
  let leaving: NodeJS.Timeout | undefined;
  // No later engine may come to shrink a store that has grown.
  const leaveIn = (ms: number) => {
    const leave = async () => {
      const isCollecting = await engine.isCollecting();
      if (leaving !== timer) return;
      if (isCollecting) leaveIn(LINGER_MS);
      else await engine.stop();
    };
    const timer = (leaving = setTimeout(() => void leave(), ms));
  };
  leaveIn(FIRST_CLIENT_MS);
  engine.changes.listen(() => {
    if (engine.inUse()) {
      clearTimeout(leaving);
      leaving = undefined;
    } else if (!leaving) {
      leaveIn(LINGER_MS);
    }
  });
  return engine;
}
