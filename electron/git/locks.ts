// No git command lists or removes the locks that a killed git has left.
import { existsSync } from 'node:fs';
import { readdir } from 'node:fs/promises';
import { join } from 'node:path';
import type { UserGit } from './user-git';

/** The lock on one of git's own files, such as `index`. */
export const lockOf = async (git: UserGit, name: string) => `${await git.pathOf(name)}.lock`;

/** The files that may lock `refs`. A name that ends in a slash stands for every ref below it. */
export async function refLocks(git: UserGit, refs: string[]): Promise<string[]> {
  // A git that knows no reftable prints the first option as it is.
  const question = ['--show-ref-format', '--path-format=absolute', '--git-dir', '--git-common-dir'];
  const [format, ...folders] = await git.lines(['rev-parse', ...question]);
  // A reftable is locked as a whole. A worktree has one of its own beside the shared one.
  if (format === 'reftable') {
    return (await Promise.all(folders.map((folder) => locksIn(join(folder, 'reftable'))))).flat();
  }
  const locks = refs.map(async (ref) =>
    ref.endsWith('/') ? locksIn(await git.pathOf(ref)) : [await lockOf(git, ref)],
  );
  return (await Promise.all(locks)).flat();
}

async function locksIn(folder: string) {
  const names = existsSync(folder) ? await readdir(folder, { recursive: true }) : [];
  return names.filter((name) => name.endsWith('.lock')).map((name) => join(folder, name));
}
