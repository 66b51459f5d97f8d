import { readFileSync } from 'node:fs';
import path from 'node:path';

const SHELLS = /^-?((a|ba|c|da|fi|k|mk|pw|tc|xon|z)?sh|nu|elvish)$/;

export const isShell = (name: string) => SHELLS.test(path.basename(name));

/** Whether the process that a terminal started has given the keyboard to a job. Only Linux says so cheaply. */
export function hasForegroundJob(pid: number): boolean {
  try {
    const stat = readFileSync(`/proc/${pid}/stat`, 'latin1');
    const [, , group, , , foregroundGroup] = stat.slice(stat.lastIndexOf(')') + 2).split(' ');
    return foregroundGroup !== group;
  } catch {
    return false;
  }
}
