import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { isRunning } from '../../../e2e/support/processes';
import { startProgram } from '../../process';
import { WorkerProcess } from './worker-process';

// The worker lies beside the built engine, and not beside this source.
vi.mock('../../process', async (original) => {
  const real = await original();
  const { CLI } = await import('../../../e2e/support/turnwise');
  const built = (arg) => (arg.endsWith('.js') ? CLI.replace(/cli\.js$/, 'memory-worker.js') : arg);
  return {
    ...real,
    startProgram: vi.fn((command, args, options) => real.startProgram(command, args.map(built), options)),
  };
});

test('the worker ends after two idle minutes, and the next job starts another', async () => {
  const folder = mkdtempSync(path.join(tmpdir(), 'turnwise-memory-'));
  const worker = new WorkerProcess();
  onTestFinished(async () => {
    vi.useRealTimers();
    await worker.stop();
    rmSync(folder, { recursive: true });
  });
  const started = () => startProgram.mock.results.map(({ value }) => value);
  vi.useFakeTimers({ toFake: ['setTimeout', 'clearTimeout'] });
  for (let job = 0; job < 2; job++) {
    await worker.call('index', folder);
    vi.advanceTimersByTime(119_000);
  }
  expect(started().map(({ child }) => isRunning(child.pid))).toEqual([true]);
  vi.advanceTimersByTime(1000);
  vi.useRealTimers();
  await started()[0].ended;
  await worker.call('index', folder);
  expect(started().map(({ child }) => isRunning(child.pid))).toEqual([false, true]);
});
