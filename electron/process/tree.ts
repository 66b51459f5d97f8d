import { execFile, type ChildProcess } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { readdir, readFile } from 'node:fs/promises';
import path from 'node:path';
import { setTimeout as delay } from 'node:timers/promises';
import { promisify } from 'node:util';

const run = promisify(execFile);

const GRACE_MS = 2000;
const POLL_MS = 25;

interface ProcessEntry {
  pid: number;
  parent: number;
  group: number;
  name: string;
  /** The process's environment holds the marker. That finds daemons, which have left both their parent and their group. */
  marked: boolean;
}

/** Asks `root`, its descendants and all that carry `marker` (a `NAME=value`) to end, and kills those that do not. */
export async function endProcessTree(root: number | null, marker: string): Promise<void> {
  if (process.platform === 'win32') return killOnWindows(root);
  let tree = treeOf(await list(marker), root ? [root] : []);
  // An interactive shell ignores SIGTERM, and `nohup` ignores SIGHUP.
  for (const signals of [['SIGHUP', 'SIGTERM'], ['SIGKILL'], ['SIGKILL']] as const) {
    for (const pid of tree) for (const signal of signals) send(pid, signal);
    for (const end = Date.now() + GRACE_MS; tree.length > 0 && Date.now() < end;) {
      await delay(POLL_MS);
      tree = treeOf(await list(marker), tree);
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
  const processes = await list();
  return (root) => {
    const tree = treeOf(processes, [root]);
    return processes.filter(({ pid }) => pid !== root && tree.includes(pid)).map(({ name }) => name);
  };
}

async function killOnWindows(root: number | null): Promise<void> {
  // `taskkill` fails when the process has already ended.
  if (root) await run('taskkill', ['/pid', String(root), '/t', '/f'], { windowsHide: true }).catch(() => {});
}

function treeOf(processes: ProcessEntry[], roots: number[]): number[] {
  // An engine started from a session's own terminal carries that session's marker.
  const others = processes.filter(({ pid }) => pid !== process.pid);
  const tree = new Set([...roots, ...others.filter(({ marked }) => marked).map(({ pid }) => pid)]);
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

const list = (marker?: string) => (process.platform === 'linux' ? listFromProc : listFromPs)(marker);

/** The parent of the kernel's own threads, which are most of what an idle machine lists. */
const KTHREADD = '2';

/** Synchronous, since the thread pool's round trips cost more than the read. */
function readStat(pid: string): string {
  try {
    return readFileSync(`/proc/${pid}/stat`, 'latin1');
  } catch {
    return '';
  }
}

async function listFromProc(marker?: string): Promise<ProcessEntry[]> {
  const pids = (await readdir('/proc')).filter((name) => /^\d+$/.test(name));
  const entries = pids.map(async (pid) => {
    const stat = readStat(pid);
    const [state, parent, group] = stat.slice(stat.lastIndexOf(')') + 2).split(' ');
    if (!state || state === 'Z' || (parent === KTHREADD && group === '0')) return [];
    const name = stat.slice(stat.indexOf('(') + 1, stat.lastIndexOf(')'));
    // Not read at once like `stat`, since a process that hangs on a disk can hold this file up.
    const marked =
      !!marker && (await readFile(`/proc/${pid}/environ`, 'latin1').catch(() => '')).split('\0').includes(marker);
    return [{ pid: Number(pid), parent: Number(parent), group: Number(group), name, marked }];
  });
  return (await Promise.all(entries)).flat();
}

async function listFromPs(marker?: string): Promise<ProcessEntry[]> {
  // On macOS, -E adds each process's environment to its command.
  const { stdout } = await run('ps', ['-AEww', '-o', 'pid=,ppid=,pgid=,state=,command='], { maxBuffer: Infinity });
  return stdout.split('\n').flatMap((line) => {
    const [pid, parent, group, state, ...words] = line.trim().split(/\s+/);
    if (!state || state.startsWith('Z')) return [];
    const [name, marked] = [path.basename(words[0] ?? ''), !!marker && words.includes(marker)];
    return [{ pid: Number(pid), parent: Number(parent), group: Number(group), name, marked }];
  });
}
