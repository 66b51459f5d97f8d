import { existsSync, readFileSync, statSync } from 'node:fs';
import { chmod, readdir, realpath, rename, rm } from 'node:fs/promises';
import path from 'node:path';
import { messageOf, Refusal } from '../base/refusal';
import { isHeldOpen, whenFree } from '../base/when-free';
import { asAbsent, unfinishedOperation, type UserGit } from '../git';
import { shareKeys } from './git-crypt';

export interface NewWorktree {
  folder: string;
  /** If there is no such branch, it is made at `start`. */
  branch: string;
  start: string;
  signal?: AbortSignal;
}

/** Whether the git folder that a worktree's `.git` file names is gone, as it is after a fresh clone. */
export function isOrphaned(folder: string): boolean {
  const link = path.join(folder, '.git');
  const named =
    statSync(link, { throwIfNoEntry: false })?.isFile() && /^gitdir: (.+)$/m.exec(readFileSync(link, 'utf8'));
  return !!named && !existsSync(path.resolve(folder, named[1]!.trim()));
}

export function refuseOrphaned(folder: string): void {
  if (!isOrphaned(folder)) return;
  throw new Refusal(
    'The repository no longer knows this worktree, as after a fresh clone. Close the session if it is open, and resume it. No file will change.',
  );
}

/**
 * Like `addWorktree` for a folder that is there already. It writes no file but `.git`. `prepare` gets the new worktree
 * while that is still a spare folder with no files.
 */
export async function adoptWorktree(
  git: UserGit,
  { folder, branch, start }: NewWorktree,
  prepare: (spare: UserGit) => Promise<void>,
): Promise<string> {
  const empty = `${folder}.adopting`;
  await removeWorktree(git, empty);
  const target = (await git.tipOf(`refs/heads/${branch}`)) ? [empty, branch] : ['-b', branch, empty, start];
  await git.run(['worktree', 'add', '--no-checkout', ...target]);
  shareKeys(git.cwd, empty);
  await git.at(empty).run(['read-tree', 'HEAD']);
  await prepare(git.at(empty));
  await rename(path.join(empty, '.git'), path.join(folder, '.git'));
  await git.at(folder).run(['worktree', 'repair']);
  await eraseFolder(empty);
  return git.at(folder).gitFolder();
}

/** Where git last knew the worktree to be, if one is there. */
export function locateWorktree(gitFolder: string): string | null {
  const record = path.join(gitFolder, 'gitdir');
  const link = existsSync(record) && path.resolve(gitFolder, readFileSync(record, 'utf8').trim());
  return link && existsSync(link) ? path.dirname(link) : null;
}

/** Refuses unless a commit by `git` would go to its own repository and hold all that git keeps for it. */
export async function requireRemovable(git: UserGit, gitFolder: string | null): Promise<void> {
  const folder = git.cwd;
  const kept = 'The worktree was kept, because';
  // Without its `.git` file, git would go on to whatever repository lies above it.
  const found = await git.gitFolder().catch(asAbsent);
  if (!found || !gitFolder || (await realpath(found)) !== (await realpath(gitFolder).catch(() => null))) {
    throw new Refusal(
      `${kept} git no longer knows ${folder}. Run \`git worktree repair\` in the repository, or resume the session, first.`,
    );
  }
  if (existsSync(path.join(gitFolder, 'locked')))
    throw new Refusal(`${kept} it is locked. Run \`git worktree unlock\` on it first.`);
  const operation = await unfinishedOperation(git);
  if (operation) throw new Refusal(`${kept} it is in the middle of a ${operation}. Finish or abort that first.`);
  if (!(await git.resolve('HEAD')))
    throw new Refusal(`${kept} it is on a branch with no commits. Commit there, or switch back, first.`);
}

/**
 * Also clears git's record of a worktree that was deleted from outside, and of that one only. `rescue` runs once the
 * folder is gone, while its git folder is still there.
 */
export async function removeWorktree(git: UserGit, folder: string, rescue?: () => Promise<void>): Promise<void> {
  // The folder is first renamed away, so that a file that cannot be deleted leaves no half of a worktree.
  const leaving = `${folder}.removed-${Date.now()}`;
  const present = existsSync(folder);
  if (present) {
    await whenFree(() => rename(folder, leaving)).catch((error) => {
      const why = isHeldOpen(error) ? `a program still has ${folder} or a file in it open.` : messageOf(error);
      throw new Refusal(`The worktree could not be removed: ${why}`);
    });
  }
  await rescue?.();
  await git.run(['worktree', 'remove', '--force', folder]).catch(() => {});
  if (present) await eraseFolder(leaving).catch(console.error);
}

export function eraseFolder(folder: string): Promise<void> {
  const erase = () => rm(folder, { recursive: true, force: true, maxRetries: 3 });
  return erase().catch(() => makeWritable(folder).then(erase));
}

/** Package caches such as Go's are read-only. */
async function makeWritable(folder: string): Promise<void> {
  await chmod(folder, 0o700);
  for (const entry of await readdir(folder, { withFileTypes: true })) {
    if (entry.isDirectory()) await makeWritable(path.join(folder, entry.name));
  }
}
