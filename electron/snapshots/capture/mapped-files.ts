// A second write to a page of a memory map changes no stat data. Linux at least says which files are mapped for writing.
import { readdir, readFile, readlink } from 'node:fs/promises';
import { toBytes, type BytePath } from '../../base/byte-paths';
import { contains } from '../../base/paths';

const SHARED_FOR_WRITING = /^\S+ rw.s \S+ \S+ \S+ +(\/.*)$/gm;

/** The files below `root` that the programs which run there have mapped. Any of those may end while it is read. */
export async function listMappedFiles(root: string): Promise<BytePath[]> {
  if (process.platform !== 'linux') return [];
  const prefix = toBytes(`${root}/`);
  const ofProcess = async (pid: string) => {
    if (!contains(root, await readlink(`/proc/${pid}/cwd`))) return [];
    const maps = (await readFile(`/proc/${pid}/maps`, 'latin1')).matchAll(SHARED_FOR_WRITING);
    return [...maps].flatMap(([, file]) => (file!.startsWith(prefix) ? (file!.slice(prefix.length) as BytePath) : []));
  };
  const pids = (await readdir('/proc')).filter((name) => /^\d+$/.test(name));
  return [...new Set((await Promise.all(pids.map((pid) => ofProcess(pid).catch(() => [])))).flat())];
}
