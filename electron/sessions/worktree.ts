import { existsSync, readFileSync, statSync } from 'node:fs';
import { chmod, mkdir, readdir, realpath, rename, rm } from 'node:fs/promises';
import path from 'node:path';
import { messageOf, Refusal } from '../refusal';
import { isHeldOpen, whenFree } from '../when-free';
import { commitOf, git, gitOrNull } from './repository';

/** Checks `branch` out in a new worktree. If there is no such branch, it is made at `start`. Returns its git folder. */
export async function addWorktree(root: string, folder: string, branch: string, start: string): Promise<string> {
  if (existsSync(folder)) throw new Refusal(`${folder} is in the way of the worktree. Move it away first.`);
  await mkdir(path.dirname(folder), { recursive: true });
  const exists = await commitOf(root, `refs/heads/${branch}`);
  const target = exists ? [folder, branch] : ['-b', branch, folder, start];
  try {
    await git(root, 'worktree', 'add', ...target);
    return await git(folder, 'rev-parse', '--absolute-git-dir');
  } catch (error) {
    // A failing post-checkout hook fails the command but leaves the worktree.
    await removeWorktree(root, folder).catch(() => {});
    if (!exists) await deleteUnusedBranch(root, branch, start);
    throw new Refusal(`Git could not make the worktree: ${messageOf(error).trim()}`);
  }
}

/** Whether the git folder that a worktree's `.git` file names is gone, as it is after a fresh clone. */
export function isOrphaned(folder: string): boolean {
  const link = path.join(folder, '.git');
  const named =
    statSync(link, { throwIfNoEntry: false })?.isFile() && /^gitdir: (.+)$/m.exec(readFileSync(link, 'utf8'));
  return !!named && !existsSync(path.resolve(folder, named[1]!.trim()));
}

/** Like `addWorktree` for a folder that is there already. It writes no file but `.git`. */
export async function adoptWorktree(root: string, folder: string, branch: string, start: string): Promise<string> {
  const empty = `${folder}.adopting`;
  await removeWorktree(root, empty);
  const target = (await commitOf(root, `refs/heads/${branch}`)) ? [empty, branch] : ['-b', branch, empty, start];
  await git(root, 'worktree', 'add', '--no-checkout', ...target);
  await git(empty, 'read-tree', 'HEAD');
  await rename(path.join(empty, '.git'), path.join(folder, '.git'));
  await git(folder, 'worktree', 'repair');
  await eraseFolder(empty);
  return git(folder, 'rev-parse', '--absolute-git-dir');
}

/** Where git last knew the worktree to be, if one is there. */
export function locateWorktree(gitFolder: string): string | null {
  const record = path.join(gitFolder, 'gitdir');
  const link = existsSync(record) && path.resolve(gitFolder, readFileSync(record, 'utf8').trim());
  return link && existsSync(link) ? path.dirname(link) : null;
}

const UNFINISHED = {
  merge: ['MERGE_HEAD', 'MERGE_AUTOSTASH'],
  rebase: ['rebase-merge', 'rebase-apply'],
  'cherry-pick': ['CHERRY_PICK_HEAD'],
  revert: ['REVERT_HEAD'],
};

/** Refuses unless a commit in `folder` would go to its own repository and hold all that git keeps for it. */
export async function requireRemovable(folder: string, gitFolder: string | null): Promise<void> {
  const kept = 'The worktree was kept, because';
  // Without its `.git` file, git would go on to whatever repository lies above it.
  const found = await gitOrNull(folder, 'rev-parse', '--absolute-git-dir');
  if (!found || !gitFolder || (await realpath(found)) !== (await realpath(gitFolder).catch(() => null))) {
    throw new Refusal(
      `${kept} git no longer knows ${folder}. Run \`git worktree repair\` in the repository, or resume the session, first.`,
    );
  }
  const has = (name: string) => existsSync(path.join(gitFolder, name));
  if (has('locked')) throw new Refusal(`${kept} it is locked. Run \`git worktree unlock\` on it first.`);
  const [operation] = Object.entries(UNFINISHED).find(([, names]) => names.some(has)) ?? [];
  if (operation) throw new Refusal(`${kept} it is in the middle of a ${operation}. Finish or abort that first.`);
}

/** Also clears git's record of a worktree that was deleted from outside, and of that one only. */
export async function removeWorktree(root: string, folder: string): Promise<void> {
  // It leaves in one step, so that a file that cannot be deleted leaves no half of a worktree.
  const leaving = `${folder}.removed-${Date.now()}`;
  const present = existsSync(folder);
  if (present) {
    await whenFree(() => rename(folder, leaving)).catch((error) => {
      const why = isHeldOpen(error) ? `a program still has ${folder} or a file in it open.` : messageOf(error);
      throw new Refusal(`The worktree could not be removed: ${why}`);
    });
  }
  await gitOrNull(root, 'worktree', 'remove', '--force', folder);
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

/** Git deletes it only if it still points at `start`. */
export async function deleteUnusedBranch(root: string, branch: string, start: string): Promise<void> {
  await gitOrNull(root, 'update-ref', '-d', `refs/heads/${branch}`, start);
}
