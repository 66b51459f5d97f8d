import type { Check, CheckResult } from '../../shared/checks';
import { dividingTime } from '../base/file-times';
import { Refusal } from '../base/refusal';
import type { Environment } from '../base/variables';
import { BoundedOutput } from './bounded-output';
import { startProcess } from './start';

export type CheckRun = Pick<CheckResult, 'outcome' | 'exitCode' | 'notFound' | 'startedAt' | 'durationMs'> & {
  output: string;
};

/** The last words of make, `cmd.exe` and `python -m`, which do not pass on a shell's exit code for a missing program. */
const NOT_FOUND =
  /(^make\S*: \*\*\* .* Error 127|^operable program or batch file\.|^\S*python[\d.]*(\.exe)?: No module named \S+)\s*$(?![^])/m;

export interface RunOptions {
  cwd: string;
  env: Environment;
  signal: AbortSignal;
  /** To read the output while it grows. */
  output?: BoundedOutput;
}

/** Runs a trusted check. Whether it ends, times out or is aborted, all that it started has ended when this settles. */
export async function runShellCommand(check: Check, options: RunOptions): Promise<CheckRun> {
  const { cwd, env, signal, output = new BoundedOutput() } = options;
  // What a check wrote is later known by its file times.
  const startedAt = await dividingTime();
  const { child, ended } = startProcess(check.run, [], {
    shell: true,
    cwd,
    // Test runners stay out of watch mode under `CI`.
    env: { CI: 'true', ...env },
    timeoutMs: check.timeoutSeconds * 1000,
    signal,
    endLeftovers: true,
  });
  child.stdin.end();
  for (const stream of [child.stdout, child.stderr]) stream.setEncoding('utf8').on('data', (text) => output.add(text));
  let exitedAt: number | undefined;
  child.on('exit', () => (exitedAt = Date.now()));

  const ending = await ended;
  signal.throwIfAborted();
  if (ending.kind === 'cancelled') throw new Refusal('Turnwise is stopping.');
  if (ending.kind === 'not-started') output.add(`It could not start: ${ending.error.message}`);
  const exitCode = ending.kind === 'exited' ? ending.code : null;
  const outcome = ending.kind === 'timed-out' ? 'timed-out' : exitCode === 0 ? 'passed' : 'failed';
  const notFound = outcome === 'failed' && (exitCode === 127 || NOT_FOUND.test(output.text.slice(-1000)));
  return {
    outcome,
    exitCode,
    notFound,
    startedAt,
    durationMs: (exitedAt ?? Date.now()) - startedAt,
    output: output.text,
  };
}
