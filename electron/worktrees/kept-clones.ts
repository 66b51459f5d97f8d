import { existsSync, readdirSync } from 'node:fs';
import { mkdir, rename } from 'node:fs/promises';
import path from 'node:path';
import { gitDirsOf } from '../snapshots';

export const keptClones = (main: string, folder: string) =>
  path.join(gitDirsOf(main).common, 'turnwise-modules', path.basename(folder));

/** The git folder of a worktree that was deleted from outside still has its submodules' commits, and is about to go. */
export async function keepClones(main: string, folder: string, gitFolder: string | null): Promise<void> {
  const [clones, kept] = [gitFolder && path.join(gitFolder, 'modules'), keptClones(main, folder)];
  if (!clones || !existsSync(clones) || readdirSync(clones).length === 0) return;
  await mkdir(path.dirname(kept), { recursive: true });
  await rename(clones, existsSync(kept) ? `${kept}-${Date.now()}` : kept);
}

/** Gives a worktree that is made again the clones that were kept of it. */
export async function returnClones(main: string, folder: string): Promise<void> {
  const kept = keptClones(main, folder);
  if (existsSync(kept)) await rename(kept, path.join(gitDirsOf(folder).own, 'modules'));
}
