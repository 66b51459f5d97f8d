// The clones of submodules in a git folder, and what they have that is their own.
import { existsSync } from 'node:fs';
import { readdir } from 'node:fs/promises';
import path from 'node:path';
import { readReflog, type UserGit } from '../git';
import { gitDirsOf } from '../snapshots';

/** What a reflog calls a move to a commit that was there already. */
const MOVED = /^(clone|checkout|reset|fetch|branch|remote)\b|Fast-forward$|^$/;
/** A move that leaves a commit behind, unlike an amend or a rebase, which replace it. */
const LEFT = /^(checkout|reset):|^$/;

export const modulesOf = (checkout: string) => path.join(gitDirsOf(checkout).own, 'modules');

/** The submodule's own work tree may be gone, which git would stop at. */
export const cloneAt = (git: UserGit, repository: string) => git.with({ GIT_DIR: repository, GIT_WORK_TREE: git.cwd });

/** The clones in a `modules` folder, by name. They outlast `git submodule deinit` and `git rm`. */
export async function submoduleClones(git: UserGit, modules: string): Promise<Map<string, UserGit>> {
  const nameOf = (repository: string) => path.relative(modules, repository).replaceAll(path.sep, '/');
  return new Map((await repositoriesIn(modules)).map((repository) => [nameOf(repository), cloneAt(git, repository)]));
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

interface Elsewhere {
  /** The main checkout's clone of the same submodule. */
  mains?: UserGit | null;
  /** Commits whose history does not count. */
  without?: string[];
  /** For a clone that is older than the session: only where its HEAD has been since this second counts. */
  since?: number;
}

/** Whether a clone has a stash or commits that were never pushed: on a branch, under HEAD, or where HEAD has left them. */
export async function hasUnpushed(clone: UserGit, { mains, without = [], since }: Elsewhere): Promise<boolean> {
  try {
    const log = await readReflog(clone, 'HEAD');
    const ends = log.filter(({ commit, at }, index) => {
      const next = log[index - 1];
      return at >= (since ?? 0) && (!next || (next.commit !== commit && LEFT.test(next.action)));
    });
    // A clone comes with tags that are on no branch.
    const refs = since === undefined ? ['--exclude=refs/tags/*', '--all'] : [];
    const list = ['rev-list', '--ignore-missing', '--stdin', ...refs, '--not', '--remotes', ...without, '--'];
    const { output: input } = await clone.run(list, { input: ends.map(({ commit }) => `${commit}\n`).join('') });
    if (input.length === 0 || !mains) return input.length > 0;
    return (await mains.text(['rev-list', '--max-count=1', '--stdin', '--not', '--all'], { input })) !== '';
  } catch {
    return true;
  }
}

/** Whether a commit was made in a clone, pushed or not. Without a log, it may have been. */
export async function hasMadeCommits(clone: UserGit): Promise<boolean> {
  const log = ['log', '--walk-reflogs', '--all', '--no-show-signature', '--format=:%gs'];
  const actions = await clone.lines(log, { expect: [0, 128] });
  return actions.length === 0 || actions.some((line) => !MOVED.test(line.slice(1)));
}
