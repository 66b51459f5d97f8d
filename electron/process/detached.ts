import { readdirSync, readFileSync } from 'node:fs';

/** A process that was started in a POSIX session of its own, together with all that it has started. */
export interface DetachedJob {
  id: number;
  /** The bytes that it has written, to files or elsewhere. Undefined if the system does not say. */
  written: number | undefined;
  /** Changes whenever it starts a program. */
  programs: string;
  /** Its first process is still waited for by one of the root's, and has what `inherits` looks for. A daemon is not. */
  isCommand: boolean;
  /** The arguments of a job that the root started itself, which are none until it runs a program of its own. Else null. */
  args: string[] | null;
}

/** Any process may end while it is read. */
function read(pid: number, file: string): string {
  try {
    return readFileSync(`/proc/${pid}/${file}`, 'latin1');
  } catch {
    return '';
  }
}

function listProcesses() {
  return readdirSync('/proc').flatMap((name) => {
    const pid = Number(name);
    const stat = pid ? read(pid, 'stat') : '';
    const [state, ...fields] = stat.slice(stat.lastIndexOf(')') + 2).split(' ');
    if (!state || state === 'Z') return [];
    const [parent = 0, , session = 0, , , , , childFaults = 0] = fields.map(Number);
    return { pid, state, parent, session, childFaults, startedAt: Number(fields[18]) };
  });
}

/** The second count also sees writes through a memory map. Both include the children that have ended. */
function bytesWritten(pid: number): number {
  const io = read(pid, 'io');
  // A process that is ending has no command line, and its counts are about to become its parent's.
  if (!io && !read(pid, 'cmdline')) return 0;
  return Number(/^wchar: (\d+)/m.exec(io)?.[1]) + Number(/^write_bytes: (\d+)/m.exec(io)?.[1]);
}

/** Between its fork and its exec, a process has the command line of its parent. */
function argsOf({ pid, parent, state }: ReturnType<typeof listProcesses>[number]): string[] | null {
  // A process that hangs on a disk would hold up the reading.
  if (state === 'D') return null;
  const line = read(pid, 'cmdline');
  return line === read(parent, 'cmdline') ? [] : line.split('\0').filter(Boolean);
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
    const processes = listProcesses();
    const top = processes.find(({ pid }) => pid === root);
    if (!top) return [];
    const younger = processes.filter(({ startedAt }) => startedAt >= top.startedAt);
    const live = new Set(younger.map(({ pid }) => pid));
    const inheritsAt = (pid: number) => inherits(read(pid, 'environ').split('\0'));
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
      const programs = own.map(({ pid, childFaults }) => `${pid}:${childFaults}`).join();
      const first = own.find(({ pid }) => pid === id);
      const isCommand = attached.has(id) && (first?.state === 'D' || commands.has(id) || inheritsAt(id));
      if (isCommand) commands.add(id);
      const isDirect = first && processes.some(({ pid, session }) => pid === first.parent && session === top.session);
      const args = isDirect ? argsOf(first) : null;
      return { id, written: Number.isNaN(written) ? undefined : written, programs, isCommand, args };
    });
  };
}
