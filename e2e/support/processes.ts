import { spawnSync } from 'node:child_process';
import { existsSync, readFileSync } from 'node:fs';

/** A zombie does not count: in a container, nobody may ever collect it. */
export function isRunning(pid: number): boolean {
  if (!existsSync('/proc/self'))
    return /^[^Z]/.test(spawnSync('ps', ['-o', 'state=', '-p', `${pid}`]).stdout.toString());
  try {
    return !readFileSync(`/proc/${pid}/stat`, 'latin1').includes(') Z ');
  } catch {
    return false;
  }
}
