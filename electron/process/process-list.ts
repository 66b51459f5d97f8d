import { execFile } from 'node:child_process';
import path from 'node:path';
import { promisify } from 'node:util';
import { listProc, readEnvironment } from './proc';

export interface ProcessEntry {
  pid: number;
  parent: number;
  group: number;
  name: string;
  /** Its `NAME=value` pairs. On macOS they come with its arguments, and are split at spaces. */
  environment: () => Promise<string[]>;
}

const PS_TIMEOUT_MS = 10_000;

/** Not for Windows. `ps` does not go through the runner, which needs this list to end a program. */
export async function listProcesses(): Promise<ProcessEntry[]> {
  if (process.platform === 'linux')
    return listProc().map((entry) => ({ ...entry, environment: () => readEnvironment(entry.pid) }));
  // On macOS, -E adds each process's environment to its command.
  const args = ['-AEww', '-o', 'pid=,ppid=,pgid=,state=,command='];
  const { stdout } = await promisify(execFile)('ps', args, { maxBuffer: Infinity, timeout: PS_TIMEOUT_MS });
  return stdout.split('\n').flatMap((line) => {
    const [pid, parent, group, state, ...words] = line.trim().split(/\s+/);
    if (!state || state.startsWith('Z')) return [];
    const name = path.basename(words[0] ?? '');
    return { pid: Number(pid), parent: Number(parent), group: Number(group), name, environment: async () => words };
  });
}
