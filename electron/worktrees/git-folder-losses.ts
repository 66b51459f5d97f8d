import type { Loss } from '../../shared/closing';
import type { UserGit } from '../git';

const WORKTREE_REFS = ['refs/worktree', 'refs/bisect', 'refs/rewritten'];
const SHARED_REFS = ['--branches', '--tags', '--remotes'];

/** The commits that only a worktree's own git folder, which goes with it, names. */
export async function gitFolderLosses(git: UserGit): Promise<Loss[]> {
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
  return [...names].filter(Boolean).map((name): Loss => ({ path: name, kind: 'detached-commits' }));
}
