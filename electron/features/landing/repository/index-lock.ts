import { copyFile, rename, rm, stat, utimes, writeFile } from 'node:fs/promises';
import { Refusal } from '../../../base/refusal';
import { whenFree } from '../../../base/when-free';
import type { UserGit } from '../../../git';

/** Holds git's own lock on the index while `write` runs, then puts `copy` in its place. */
export async function replacingIndex(git: UserGit, copy: string, write: () => Promise<void>) {
  const index = await git.pathOf('index');
  const lock = `${index}.lock`;
  await writeFile(lock, '', { flag: 'wx' }).catch(() => {
    throw new Refusal(`Another git is at work in the session's worktree. If none is, delete ${lock}.`);
  });
  try {
    await write();
    const { atime, mtimeMs } = await stat(copy);
    await copyFile(copy, lock);
    await utimes(lock, atime, Math.floor(mtimeMs / 1000));
    await whenFree(() => rename(lock, index));
  } catch (error) {
    await rm(lock, { force: true });
    throw error;
  }
}
