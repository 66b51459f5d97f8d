import { contains } from '../base/paths';
import type { DetachedJob } from './detached';
import { macosTable } from './macos-table';
import type { ProcessTable } from './process-table';
import { windowsTable } from './windows-table';

let systemTable: ProcessTable | undefined;

/**
 * As `detachedJobs`, for macOS and Windows. A job is a command below `root`, or an orphan that came from it, with all
 * that was seen to descend from that.
 */
export function shellJobs(
  root: number,
  inherits: (environment: string[]) => boolean,
  table = (systemTable ??= process.platform === 'win32' ? windowsTable() : macosTable()),
): () => DetachedJob[] {
  let known = new Map<number, number>();
  /** macOS hides the environment of its own programs, such as `sh`, and Git for Windows keeps that of its own elsewhere. */
  const cameFromRoot = (pid: number, home: string | undefined) => {
    const { environment, folder } = table.detailsOf(pid);
    return inherits(environment) || (!!home && !!folder && contains(home, folder));
  };
  return () => {
    const processes = table.list();
    const since = processes.find(({ pid }) => pid === root)?.startedAt ?? Infinity;
    const home = table.detailsOf(root).folder;
    const jobOf = new Map<number, number | null>([[root, null]]);
    for (const { pid, parent, startedAt } of processes) {
      if (known.has(pid)) jobOf.set(pid, known.get(pid)!);
      else if (parent === null && pid !== root && startedAt >= since && cameFromRoot(pid, home)) jobOf.set(pid, pid);
    }
    for (const [member, job] of jobOf) {
      for (const { pid, parent, isCommand } of processes)
        if (parent === member && !jobOf.has(pid)) jobOf.set(pid, job ?? (isCommand ? pid : null));
    }
    known = new Map([...jobOf].flatMap(([pid, job]) => (job === null ? [] : [[pid, job]])));
    return [...new Set(known.values())].map((id) => {
      const counts = processes.filter(({ pid }) => known.get(pid) === id).map(({ pid }) => table.countsOf(pid));
      const total = (kind: 'written' | 'ran') => counts.reduce((sum, count) => sum + count[kind], 0);
      const isDirect = processes.some(({ pid, parent }) => pid === id && parent !== null);
      return {
        id,
        written: Number.isNaN(total('written')) ? undefined : total('written'),
        ran: total('ran'),
        isCommand: true,
        args: (isDirect && table.detailsOf(id).args) || null,
      };
    });
  };
}
