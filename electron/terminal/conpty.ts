import type { IPty } from 'node-pty';

const LOOK_MS = 1000;

/**
 * The system's console host stays behind after each program that exits, and node-pty cannot close it by then. The one
 * that node-pty brings leaves by itself, and is the same on every version of Windows.
 */
export const CONPTY_OPTIONS = { useConptyDll: true };

/**
 * That host lasts, and node-pty reports no exit, for as long as any process is attached to it, such as a server that
 * the program left behind. So the terminal is closed once the program itself is gone, which also frees its input pipe.
 */
export function closeWithProgram(pty: Pick<IPty, 'pid' | 'kill' | 'onExit'>, onGone: () => void): void {
  const close = () => {
    clearInterval(timer);
    listener.dispose();
    onGone();
    pty.kill();
  };
  // It has no process id while it connects.
  const timer = setInterval(() => pty.pid > 0 && isGone(pty.pid) && close(), LOOK_MS).unref();
  const listener = pty.onExit(close);
}

function isGone(pid: number) {
  try {
    process.kill(pid, 0);
    return false;
  } catch (error) {
    return (error as NodeJS.ErrnoException).code === 'ESRCH';
  }
}
