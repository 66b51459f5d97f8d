// Linux's `/proc`. Any process may end while it is read, and then reads as empty.
import { readdirSync, readFileSync } from 'node:fs';
import { readFile } from 'node:fs/promises';

/** The parent of the kernel's own threads, which are most of what an idle machine lists. */
const KTHREADD = 2;

export type ProcEntry = ReturnType<typeof listProc>[number];

/** Synchronous, since the thread pool's round trips cost more than the read. */
export function readProc(pid: number, file: string): string {
  try {
    return readFileSync(`/proc/${pid}/${file}`, 'latin1');
  } catch {
    return '';
  }
}

/** The numbered entries of a folder, such as processes, threads or descriptors. */
export function idsIn(folder: string): number[] {
  try {
    return readdirSync(folder).map(Number).filter(Number.isInteger);
  } catch {
    return [];
  }
}

/** Not read at once, since a process that hangs on a disk can hold this file up. */
export const readEnvironment = async (pid: number) =>
  (await readFile(`/proc/${pid}/environ`, 'latin1').catch(() => '')).split('\0');

export function readStat(pid: number) {
  const [, name = '', state, rest = ''] = /\((.*)\) (\S) (.*)/s.exec(readProc(pid, 'stat')) ?? [];
  if (!state) return undefined;
  const fields = rest.split(' ').map(Number);
  const [parent = 0, group = 0, session = 0, , foregroundGroup = 0] = fields;
  return { pid, name, state, parent, group, session, foregroundGroup, startedAt: fields[18] ?? 0 };
}

/** The programs that are running. */
export const listProc = () =>
  idsIn('/proc')
    .flatMap((pid) => readStat(pid) ?? [])
    .filter(({ state, parent, group }) => state !== 'Z' && !(parent === KTHREADD && group === 0));
