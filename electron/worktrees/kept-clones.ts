// A worktree's submodule clones would go with its git folder. That a commit was pushed proves nothing, since the
// remote's branch can be deleted at any time.
import { existsSync, readdirSync } from 'node:fs';
import { mkdir, rename } from 'node:fs/promises';
import path from 'node:path';
import { asAbsent, type UserGit } from '../git';
import { gitDirsOf } from '../snapshots';
import { hasMadeCommits, hasUnpushed, modulesOf, submoduleClones } from './submodule-clones';

export const keptClones = (main: string, folder: string) =>
  path.join(gitDirsOf(main).common, 'turnwise-modules', path.basename(folder));

/** The names of a worktree's clones that have work of their own, and of those whose work was never pushed. */
export async function clonesWithWork(git: UserGit, main: string) {
  const mains = await submoduleClones(git, modulesOf(main));
  const [all, unpushed]: [string[], string[]] = [[], []];
  for (const [name, clone] of await submoduleClones(git, modulesOf(git.cwd))) {
    if (await hasUnpushed(clone, { mains: mains.get(name) })) unpushed.push(name);
    if (unpushed.includes(name) || (await hasMadeCommits(clone))) all.push(name);
  }
  return { all, unpushed };
}

/** Takes the clones out of a git folder that is about to go: all, or those that are `named` and what they lie in. */
export async function keepClones(main: UserGit, folder: string, gitFolder: string | null, named?: string[]) {
  const [clones, usual] = [gitFolder && path.join(gitFolder, 'modules'), keptClones(main.cwd, folder)];
  if (!clones || !existsSync(clones) || readdirSync(clones).length === 0) return;
  const kept = existsSync(usual) ? `${usual}-${Date.now()}` : usual;
  for (const name of new Set(named?.map((one) => one.split('/modules/')[0]!) ?? [''])) {
    await mkdir(path.dirname(path.join(kept, name)), { recursive: true });
    await rename(path.join(clones, name), path.join(kept, name));
  }
  // As after `git submodule deinit`. Git would not open a clone whose work tree is gone.
  for (const clone of (await submoduleClones(main, kept)).values())
    await clone.run(['config', '--local', '--unset', 'core.worktree']).catch(asAbsent);
}

/** Gives a worktree that is made again the clones that were kept of it. */
export async function returnClones(main: string, folder: string): Promise<void> {
  const kept = keptClones(main, folder);
  if (existsSync(kept)) await rename(kept, modulesOf(folder));
}

/** Whether a clone of the worktree in `folder`, kept or not, or one of the main checkout has a submodule's commit. */
export async function isInAClone(main: UserGit, folder: string, commit: string): Promise<boolean> {
  const stranded = ['rev-list', '--max-count=1', commit, '--not', '--all', '--reflog', '--'];
  for (const modules of [keptClones(main.cwd, folder), modulesOf(folder), modulesOf(main.cwd)]) {
    for (const clone of (await submoduleClones(main, modules)).values())
      if ((await clone.text(stranded).catch(asAbsent)) === '') return true;
  }
  return false;
}
