import { spawn } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import type { Check, CheckResult } from '../../shared/checks';
import { within } from '../deadline';
import { messageOf } from '../refusal';
import type { Environment } from '../terminal/environment';
import { closePipes } from '../terminal/pipes';
import { endProcessTree, rootOf } from '../terminal/process-tree';
import { BoundedOutput } from './output';

/** Marks the processes of one run, so that those that left its group are found too. */
const RUN_VARIABLE = 'TURNWISE_CHECK';

export type CheckRun = Pick<CheckResult, 'outcome' | 'exitCode' | 'startedAt' | 'durationMs'> & { output: string };

export interface RunOptions {
  cwd: string;
  env: Environment;
  signal: AbortSignal;
  /** To read the output while it grows. */
  output?: BoundedOutput;
}

/** Runs a trusted check. Whether it ends, times out or is aborted, all that it started has ended when this settles. */
export async function runCheck(check: Check, options: RunOptions): Promise<CheckRun> {
  const { cwd, env, signal, output = new BoundedOutput() } = options;
  signal.throwIfAborted();
  const id = randomUUID();
  const startedAt = Date.now();
  const child = spawn(check.run, {
    shell: true,
    cwd,
    // Test runners stay out of watch mode under `CI`.
    env: { CI: 'true', ...env, [RUN_VARIABLE]: id },
    stdio: ['ignore', 'pipe', 'pipe'],
    detached: process.platform !== 'win32',
    windowsHide: true,
  });
  for (const stream of [child.stdout, child.stderr]) stream.setEncoding('utf8').on('data', (text) => output.add(text));

  const exited = once(child, 'exit', { signal }).then(
    ([code]) => code as number | null,
    (error) => (signal.aborted || output.add(`It could not start: ${messageOf(error)}`), null),
  );
  const code = await within(check.timeoutSeconds * 1000, exited);
  const durationMs = Date.now() - startedAt;
  await endProcessTree(rootOf(child), `${RUN_VARIABLE}=${id}`);
  await closePipes(child);
  signal.throwIfAborted();

  const timedOut = typeof code === 'symbol';
  const outcome = timedOut ? 'timed-out' : code === 0 ? 'passed' : 'failed';
  return { outcome, exitCode: timedOut ? null : code, startedAt, durationMs, output: output.text };
}
