import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { expect, onTestFinished, test, vi } from 'vitest';
import { closeWithProgram } from './conpty';

/** A real program, in a stand-in for a ConPTY that reports its exit only when told to. */
function start() {
  vi.useFakeTimers({ toFake: ['setInterval', 'clearInterval'] });
  const program = spawn(process.execPath, ['-e', 'process.stdin.resume()']);
  onTestFinished(() => void (vi.useRealTimers(), program.kill()));
  const [calls, listeners] = [[], new Set()];
  const onExit = (listener) => (listeners.add(listener), { dispose: () => listeners.delete(listener) });
  closeWithProgram({ pid: program.pid, kill: () => calls.push('kill'), onExit }, () => calls.push('gone'));
  return { program, calls, reportExit: () => listeners.forEach((listener) => listener()) };
}

test('a console that outlives its program is closed, once', async () => {
  const { program, calls, reportExit } = start();
  vi.advanceTimersToNextTimer();
  expect(calls).toEqual([]);

  program.stdin.end();
  await once(program, 'exit');
  vi.advanceTimersToNextTimer();
  expect(calls).toEqual(['gone', 'kill']);
  reportExit();
  expect(calls).toHaveLength(2);
});

test('a console that has ended by itself is released, and no longer watched', () => {
  const { calls, reportExit } = start();
  reportExit();
  expect([calls, vi.getTimerCount()]).toEqual([['gone', 'kill'], 0]);
});
