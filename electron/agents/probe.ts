import spawn from 'cross-spawn';
import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { homedir } from 'node:os';
import type { Environment } from '../terminal/environment';
import { closePipes } from '../terminal/pipes';
import { endProcessTree, rootOf } from '../terminal/process-tree';

const TIME_LIMIT_MS = 60_000;
/** Marks the processes of one probe, so that those that left its group are found too. */
const RUN_VARIABLE = 'TURNWISE_PROBE';

/** All that an agent prints for `flag`, or nothing if it fails or does not end in time. */
export async function probe(
  { path, env }: { path: string; env: Environment },
  flag: string,
  signal = AbortSignal.timeout(TIME_LIMIT_MS),
): Promise<string> {
  const id = randomUUID();
  const child = spawn(path, [flag], { env: { ...env, [RUN_VARIABLE]: id }, cwd: homedir(), windowsHide: true });
  let printed = '';
  child.stdin?.end();
  for (const stream of [child.stdout, child.stderr])
    stream?.setEncoding('utf8').on('data', (text) => (printed += text));

  const exit = await once(child, 'exit', { signal }).catch(() => null);
  // What an agent leaves behind when it ends by itself runs on, since that may be its updater.
  if (!exit) await endProcessTree(rootOf(child), `${RUN_VARIABLE}=${id}`);
  await closePipes(child);
  return exit?.[0] === 0 ? printed : '';
}
