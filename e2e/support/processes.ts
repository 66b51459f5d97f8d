import { spawnSync } from 'node:child_process';
import { existsSync, readdirSync, readFileSync, readlinkSync } from 'node:fs';

/** A zombie does not count: in a container, nobody may ever collect it. */
export function isRunning(pid: number): boolean {
  if (process.platform === 'win32') {
    const { stdout } = spawnSync('tasklist', ['/fi', `pid eq ${pid}`, '/fo', 'csv', '/nh']);
    return stdout.includes(`"${pid}"`);
  }
  if (!existsSync('/proc/self'))
    return /^[^Z]/.test(spawnSync('ps', ['-o', 'state=', '-p', `${pid}`]).stdout.toString());
  try {
    return !readFileSync(`/proc/${pid}/stat`, 'latin1').includes(') Z ');
  } catch {
    return false;
  }
}

/** The processes whose current folder is `folder`. It needs Linux. */
export function processesIn(folder: string): number[] {
  const pids = readdirSync('/proc').filter((name) => /^\d+$/.test(name));
  return pids.map(Number).filter((pid) => {
    try {
      return readlinkSync(`/proc/${pid}/cwd`) === folder;
    } catch {
      return false;
    }
  });
}
