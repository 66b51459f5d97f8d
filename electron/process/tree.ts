import { execFile, type ChildProcess } from 'node:child_process';
import { setTimeout as delay } from 'node:timers/promises';
import { promisify } from 'node:util';
import { listProcesses, type ProcessEntry } from './process-list';

const run = promisify(execFile);

const GRACE_MS = 2000;
const POLL_MS = 25;

/** Asks `root`, its descendants and all that carry `marker` (a `NAME=value`) to end, and kills those that do not. */
export async function endProcessTree(root: number | null, marker: string): Promise<void> {
  if (process.platform === 'win32') return killOnWindows(root);
  let tree = await markedTree(marker, root ? [root] : []);
  // An interactive shell ignores SIGTERM, and `nohup` ignores SIGHUP.
  for (const signals of [['SIGHUP', 'SIGTERM'], ['SIGKILL'], ['SIGKILL']] as const) {
    for (const pid of tree) for (const signal of signals) send(pid, signal);
    for (const end = Date.now() + GRACE_MS; tree.length > 0 && Date.now() < end;) {
      await delay(POLL_MS);
      tree = await markedTree(marker, tree);
    }
  }
}

/**
 * The id from which to find what `child` started. Once it has exited, that still names its group on POSIX, but Windows
 * soon gives it to another program.
 */
export function rootOf(
  { pid, exitCode, signalCode }: Pick<ChildProcess, 'pid' | 'exitCode' | 'signalCode'>,
  platform: string = process.platform,
): number | null {
  return platform === 'win32' && (exitCode ?? signalCode) !== null ? null : (pid ?? null);
}

/** Lists the processes once, and returns the function that names those below a given one. Not for Windows. */
export async function listDescendants(): Promise<(root: number) => string[]> {
  const processes = await listProcesses();
  return (root) => {
    const tree = treeOf(processes, [root]);
    return processes.filter(({ pid }) => pid !== root && tree.includes(pid)).map(({ name }) => name);
  };
}

async function killOnWindows(root: number | null): Promise<void> {
  // `taskkill` fails when the process has already ended.
  if (root) await run('taskkill', ['/pid', String(root), '/t', '/f'], { windowsHide: true }).catch(() => {});
}

/** The marker finds daemons, which have left both their parent and their group. */
async function markedTree(marker: string, roots: number[]): Promise<number[]> {
  const processes = await listProcesses();
  const marked = processes.map(async ({ pid, environment }) => ((await environment()).includes(marker) ? pid : []));
  // An engine started from a session's own terminal carries that session's marker.
  const others = (await Promise.all(marked)).flat().filter((pid) => pid !== process.pid);
  return treeOf(processes, [...roots, ...others]);
}

function treeOf(processes: ProcessEntry[], roots: number[]): number[] {
  const others = processes.filter(({ pid }) => pid !== process.pid);
  const tree = new Set(roots);
  for (const member of tree) {
    for (const { pid, parent, group } of others) if (parent === member || group === member) tree.add(pid);
  }
  return others.map(({ pid }) => pid).filter((pid) => tree.has(pid));
}

function send(pid: number, signal: NodeJS.Signals) {
  try {
    process.kill(pid, signal);
  } catch {
    // The process has ended since it was listed, or is not ours to end.
  }
}
