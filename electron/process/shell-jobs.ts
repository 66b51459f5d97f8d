import type { DetachedJob } from './detached';
import { systemProcesses, type ProcessTable } from './process-table';

/** As `detachedJobs`, for macOS and Windows. A job is a command below `root`, with all that was seen to descend from it. */
export function shellJobs(root: number, table: ProcessTable = systemProcesses()): () => DetachedJob[] {
  let known = new Map<number, number>();
  return () => {
    const processes = table.list();
    const jobOf = new Map<number, number | null>([[root, null]]);
    for (const { pid } of processes) if (known.has(pid)) jobOf.set(pid, known.get(pid)!);
    for (const [member, job] of jobOf) {
      for (const { pid, parent, isCommand } of processes)
        if (parent === member && !jobOf.has(pid)) jobOf.set(pid, job ?? (isCommand ? pid : null));
    }
    known = new Map([...jobOf].flatMap(([pid, job]) => (job === null ? [] : [[pid, job]])));
    return [...new Set(known.values())].map((id) => {
      const own = processes.filter(({ pid }) => known.get(pid) === id);
      const written = own.reduce((sum, { pid }) => sum + table.activityOf(pid), 0);
      return {
        id,
        written: Number.isNaN(written) ? undefined : written,
        programs: own.map(({ pid }) => pid).join(),
        isCommand: true,
        args: own.find(({ pid }) => pid === id)?.args ?? null,
      };
    });
  };
}
