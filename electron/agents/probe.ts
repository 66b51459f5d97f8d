import { homedir } from 'node:os';
import type { Environment } from '../base/variables';
import { startProcess } from '../process';

const TIME_LIMIT_MS = 60_000;

/** All that an agent prints for `flag`, or nothing if it fails or does not end in time. */
export async function probe(
  { path, env }: { path: string; env: Environment },
  flag: string,
  signal?: AbortSignal,
): Promise<string> {
  // What an agent leaves behind when it ends by itself runs on, since that may be its updater.
  const { child, ended } = startProcess(path, [flag], { cwd: homedir(), env, timeoutMs: TIME_LIMIT_MS, signal });
  let printed = '';
  child.stdin.end();
  for (const stream of [child.stdout, child.stderr]) stream.setEncoding('utf8').on('data', (text) => (printed += text));
  const ending = await ended;
  return ending.kind === 'exited' && ending.code === 0 ? printed : '';
}
