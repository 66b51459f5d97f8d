import { idsIn, listProc, readProc, type ProcEntry } from './proc';

/** A process that was started in a POSIX session of its own, together with all that it has started. */
export interface DetachedJob {
  id: number;
  /** The bytes that it has written, to files or elsewhere. Undefined if the system does not say. */
  written: number | undefined;
  /** Changes whenever it gets the processor. NaN if the system does not say. */
  ran: number;
  /** Its first process is still waited for by one of the root's, and has what `inherits` looks for. A daemon is not. */
  isCommand: boolean;
  /** The arguments of a job that the root started itself, which are none until it runs a program of its own. Else null. */
  args: string[] | null;
}

/** The second count also sees writes through a memory map. Both include the children that have ended. */
function bytesWritten(pid: number): number {
  const io = readProc(pid, 'io');
  // A process that is ending has no command line, and its counts are about to become its parent's.
  if (!io && !readProc(pid, 'cmdline')) return 0;
  return Number(/^wchar: (\d+)/m.exec(io)?.[1]) + Number(/^write_bytes: (\d+)/m.exec(io)?.[1]);
}

/** Each thread has its own counts of nanoseconds and of turns on a processor. The times in `stat` miss a short run. */
function runCount(pid: number): number {
  const counts = idsIn(`/proc/${pid}/task`).flatMap((thread) => readProc(pid, `task/${thread}/schedstat`).split(' '));
  return counts.reduce((sum, count) => sum + Number(count), 0) || NaN;
}

/** Between its fork and its exec, a process has the command line of its parent. */
function argsOf({ pid, parent, state }: ProcEntry): string[] | null {
  // A process that hangs on a disk would hold up the reading.
  if (state === 'D') return null;
  const line = readProc(pid, 'cmdline');
  return line === readProc(parent, 'cmdline') ? [] : line.split('\0').filter(Boolean);
}

/**
 * Returns the function that lists the jobs that `root` has started. Linux only. It is synchronous, so that a list
 * has its place among other events. `inherits` knows by its environment a job whose parent has gone, as after `nohup`.
 */
export function detachedJobs(root: number, inherits: (environment: string[]) => boolean): () => DetachedJob[] {
  let known = new Set<number>();
  /** A command may go on to clear its environment. */
  const commands = new Set<number>();
  return () => {
    const processes = listProc();
    const top = processes.find(({ pid }) => pid === root);
    if (!top) return [];
    const younger = processes.filter(({ startedAt }) => startedAt >= top.startedAt);
    const live = new Set(younger.map(({ pid }) => pid));
    const inheritsAt = (pid: number) => inherits(readProc(pid, 'environ').split('\0'));
    const withDescendants = (pids: Set<number>) => {
      for (const member of pids) for (const { pid, parent } of younger) if (parent === member) pids.add(pid);
      return pids;
    };
    const [attached, tree] = [withDescendants(new Set([root])), new Set([root])];
    for (const { pid, parent, session, state } of younger) {
      // A process that hangs on a disk would hold up the reading of its environment.
      const isOrphan = !live.has(parent) && pid !== root && state !== 'D';
      if (known.has(session) || (isOrphan && inheritsAt(pid))) tree.add(pid);
    }
    withDescendants(tree);
    const members = younger.filter(({ pid, session }) => tree.has(pid) && session !== top.session);
    known = new Set(members.map(({ session }) => session));
    for (const id of commands) if (!known.has(id)) commands.delete(id);
    return [...known].map((id) => {
      const own = members.filter(({ session }) => session === id);
      const written = own.reduce((sum, { pid }) => sum + bytesWritten(pid), 0);
      const ran = own.reduce((sum, { pid }) => sum + runCount(pid), 0);
      const first = own.find(({ pid }) => pid === id);
      const isCommand = attached.has(id) && (first?.state === 'D' || commands.has(id) || inheritsAt(id));
      if (isCommand) commands.add(id);
      const isDirect = first && processes.some(({ pid, session }) => pid === first.parent && session === top.session);
      const args = isDirect ? argsOf(first) : null;
      return { id, written: Number.isNaN(written) ? undefined : written, ran, isCommand, args };
    });
  };
}
