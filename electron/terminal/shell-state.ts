import path from 'node:path';
import { readStat } from '../process';

const SHELLS = /^-?((a|ba|c|da|fi|k|mk|pw|tc|xon|z)?sh|nu|elvish)$/;

export const isShell = (name: string) => SHELLS.test(path.basename(name));

/** Whether the process that a terminal started has given the keyboard to a job. Null off Linux, which alone says so cheaply. */
export function hasForegroundJob(pid: number): boolean | null {
  const stat = readStat(pid);
  return stat ? stat.foregroundGroup !== stat.group : null;
}

/** A shell of another name is the one that `started` became only if it is known to be no job. Else it may run a script. */
export const isAtPrompt = (started: string, foreground: string, isJob: boolean | null) =>
  path.basename(foreground) === path.basename(started) ? !isJob : isJob === false && isShell(foreground);
