import { existsSync } from 'node:fs';
import { mkdir } from 'node:fs/promises';
import path from 'node:path';
import { messageOf, Refusal } from '../refusal';
import { commitOf, git, gitOrNull } from './repository';

/** Checks `branch` out in a new worktree. If there is no such branch, it is made at `start`. */
export async function addWorktree(root: string, folder: string, branch: string, start: string): Promise<void> {
  await mkdir(path.dirname(folder), { recursive: true });
  const exists = await commitOf(root, `refs/heads/${branch}`);
  const target = exists ? [folder, branch] : ['-b', branch, folder, start];
  try {
    await git(root, 'worktree', 'add', ...target);
  } catch (error) {
    // A failing post-checkout hook fails the command but leaves the worktree.
    await removeWorktree(root, folder).catch(() => {});
    if (!exists) await deleteUnusedBranch(root, branch, start);
    throw new Refusal(`Git could not make the worktree: ${messageOf(error).trim()}`);
  }
}

/** Also clears git's record of a worktree that was deleted from outside, and of that one only. */
export async function removeWorktree(root: string, folder: string): Promise<void> {
  await git(root, 'worktree', 'remove', '--force', folder).catch((error) => {
    if (existsSync(folder)) throw new Refusal(`Git could not remove the worktree: ${messageOf(error).trim()}`);
  });
}

/** Git deletes it only if it still points at `start`. */
export async function deleteUnusedBranch(root: string, branch: string, start: string): Promise<void> {
  await gitOrNull(root, 'update-ref', '-d', `refs/heads/${branch}`, start);
}
