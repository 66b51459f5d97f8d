import { homedir } from 'node:os';
import type { Environment } from '../base/variables';
import { startProcess } from '../process';

const TIME_LIMIT_MS = 60_000;

/** All that an agent prints for a question, or nothing if it fails or does not end in time. */
export async function probe(
  { path, env }: { path: string; env: Environment },
  { args, input }: { args: string[]; input?: string },
  signal?: AbortSignal,
): Promise<string> {
  // What an agent leaves behind when it ends by itself runs on, since that may be its updater.
  const { child, ended } = startProcess(path, args, { cwd: homedir(), env, timeoutMs: TIME_LIMIT_MS, signal });
  let printed = '';
  child.stdin.end(input);
  for (const stream of [child.stdout, child.stderr]) stream.setEncoding('utf8').on('data', (text) => (printed += text));
  const ending = await ended;
  return ending.kind === 'exited' && ending.code === 0 ? printed : '';
}
