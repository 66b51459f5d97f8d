import { existsSync } from 'node:fs';
import { mkdir } from 'node:fs/promises';
import { availableParallelism } from 'node:os';
import path from 'node:path';
import { messageOf, Refusal } from '../base/refusal';
import { asOptions, type UserGit } from '../git';
import { ExitFailure, Failure } from '../process';
import { gitDirsOf } from '../snapshots';
import { deleteBranch } from './branches';
import { shareKeys } from './git-crypt';
import { keepClones, keptClones, returnClones } from './kept-clones';
import { checkOutSubmodules } from './submodules';
import { removeWorktree, type NewWorktree } from './worktree';

/** One core is left for the engine, which prepares the first snapshot meanwhile. */
const WORKERS = Math.max(1, availableParallelism() - 1);

export interface CheckedOut {
  gitFolder: string;
  /** What went wrong without keeping the user from working there. */
  warnings: string[];
}

/**
 * Checks a branch of the repository of `main` out in a new worktree. It takes the steps of `git worktree add` one by
 * one, since a filter may need its keys before the files are written, and a hook's failure is no reason to give up.
 * `beside` runs while git writes the files, and has ended before anything else is written.
 */
export async function addWorktree(
  main: UserGit,
  { folder, branch, start, signal }: NewWorktree,
  beside?: (writing: Promise<unknown>) => Promise<void>,
): Promise<CheckedOut> {
  if (existsSync(folder)) throw new Refusal(`${folder} is in the way of the worktree. Move it away first.`);
  await mkdir(path.dirname(folder), { recursive: true });
  const tip = await main.tipOf(`refs/heads/${branch}`);
  const git = main.at(folder);
  const hasClones = existsSync(keptClones(main.cwd, folder));
  try {
    await main.run(['worktree', 'add', '--no-checkout', ...(tip ? [folder, branch] : ['-b', branch, folder, start])], {
      signal,
    });
    shareKeys(main.cwd, folder);
    const reset = ['reset', '--hard', '--quiet', '--no-recurse-submodules'];
    const writing = git.run([...asOptions([`checkout.workers=${WORKERS}`]), ...reset], { signal });
    await Promise.allSettled([writing, beside?.(writing)]);
    await writing;
    await returnClones(main.cwd, folder);
    const warnings = [
      ...(await checkOutSubmodules(git, main.cwd, signal)),
      ...(await runCheckoutHook(git, main, tip ?? start, signal)),
    ];
    return { gitFolder: await git.gitFolder(), warnings };
  } catch (error) {
    if (hasClones) await keepClones(main, folder, gitDirsOf(folder).own);
    await removeWorktree(main, folder).catch(() => {});
    if (!tip) await deleteBranch(main, branch, start).catch(() => {});
    if (signal?.aborted) throw new Refusal('The worktree was not made, because the session or Turnwise was stopped.');
    throw new Refusal(`Git could not make the worktree: ${error instanceof Failure ? error.output : messageOf(error)}`);
  }
}

/** Git takes the hook from the checkout that asks, where a tool such as Husky has generated it. */
async function runCheckoutHook(git: UserGit, main: UserGit, head: string, signal?: AbortSignal): Promise<string[]> {
  const hooks = await main.pathOf('hooks');
  if (!existsSync(path.join(hooks, 'post-checkout'))) return [];
  const hook = ['hook', 'run', '--ignore-missing', 'post-checkout', '--', '0'.repeat(head.length), head, '1'];
  try {
    await git.run([...asOptions([`core.hooksPath=${hooks}`]), ...hook], { signal });
    return [];
  } catch (error) {
    if (!(error instanceof ExitFailure)) throw error;
    return [`The post-checkout hook failed. ${error.output}`.trim()];
  }
}
