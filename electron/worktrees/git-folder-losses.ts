import { existsSync } from 'node:fs';
import { readdir } from 'node:fs/promises';
import path from 'node:path';
import type { Loss } from '../../shared/closing';
import type { UserGit } from '../git';
import { gitDirsOf } from '../snapshots';

const WORKTREE_REFS = ['refs/worktree', 'refs/bisect', 'refs/rewritten'];
const SHARED_REFS = ['--branches', '--tags', '--remotes'];

/** The commits that only a worktree's own git folder, which goes with it, names or stores. */
export async function gitFolderLosses(git: UserGit, main: string): Promise<Loss[]> {
  const stranded = (commit: string) =>
    git.text(['rev-list', '--max-count=1', '--abbrev-commit', '--ignore-missing', commit, '--not', ...SHARED_REFS]);
  const names = new Set<string>();

  // The reflog is all that still names a detached HEAD that was left.
  const reflog = await git.text(['reflog', 'show', '--format=%gs', 'HEAD', '--'], { expect: [0, 128] });
  const left = Array.from(reflog.matchAll(/^checkout: moving from ([0-9a-f]{40,}) /gm), ([, commit = '']) => commit);
  for (const commit of new Set(['HEAD', ...left])) names.add(await stranded(commit));
  for (const ref of await git.lines(['for-each-ref', '--format=%(refname)', ...WORKTREE_REFS])) {
    if (!(await git.resolve(ref)) || (await stranded(ref))) names.add(ref);
  }
  const losses = [...names].filter(Boolean).map((name): Loss => ({ path: name, kind: 'detached-commits' }));

  for (const [name, clone] of await submoduleClones(git)) {
    if (await hasOwnCommits(clone, path.join(gitDirsOf(main).own, 'modules', name)))
      losses.push({ path: name, kind: 'submodule-commits' });
  }
  return losses;
}

/** The clones in a checkout's git folder, by name. They outlast `git submodule deinit` and `git rm`. */
export async function submoduleClones(git: UserGit): Promise<Map<string, UserGit>> {
  const modules = path.join(await git.gitFolder(), 'modules');
  return new Map(
    (await repositoriesIn(modules)).map((repository) => [
      path.relative(modules, repository).replaceAll(path.sep, '/'),
      // The submodule's own work tree may be gone, which git would stop at.
      git.with({ GIT_DIR: repository, GIT_WORK_TREE: git.cwd }),
    ]),
  );
}

/** A submodule's name may have slashes, and it may have submodules of its own. */
async function repositoriesIn(folder: string): Promise<string[]> {
  if (['HEAD', 'objects'].every((name) => existsSync(path.join(folder, name)))) {
    return [folder, ...(await repositoriesIn(path.join(folder, 'modules')))];
  }
  const entries = existsSync(folder) ? await readdir(folder, { withFileTypes: true }) : [];
  const folders = entries.filter((entry) => entry.isDirectory()).map(({ name }) => path.join(folder, name));
  return (await Promise.all(folders.map(repositoriesIn))).flat();
}

/** Whether a clone has commits that are neither pushed nor on a ref of the main checkout's clone. */
async function hasOwnCommits(clone: UserGit, mains: string) {
  try {
    const { output: input } = await clone.run(['rev-list', '--all', '--reflog', '--not', '--remotes']);
    const lacking = ['rev-list', '--max-count=1', '--stdin', '--not', '--all'];
    return input.length > 0 && (await clone.with({ GIT_DIR: mains }).text(lacking, { input })) !== '';
  } catch {
    return true;
  }
}
