// Anybody may run `git push` on a branch that has been pushed. So an update commits nothing there that was not committed,
// and keeps no commit that a force-push has dropped.
import type { UserGit } from '../../git';
import { describe } from './own-commits';
import type { Branch } from './target';
import { editTree, listTree, mergeTrees } from './trees';

interface Update {
  head: string;
  from: Branch;
  /** The last commit that both have had. */
  shared: string;
  /** The worktree once it is updated, which settles the files that the commits alone conflict in. */
  result: string;
}

/** The commit that the session's branch moves to. */
export async function updatedCommit(git: UserGit, { head, from, shared, result }: Update): Promise<string> {
  if (await git.isAncestor(head, from.tip)) return from.tip;
  const merge = async (base: string, ours: string, theirs: string) => {
    const { tree, conflicts } = await mergeTrees(git, base, ours, theirs);
    if (conflicts.length === 0) return tree;
    const settled = await listTree(git, result);
    return editTree(git, tree, new Map(conflicts.map((file) => [file, settled.get(file) ?? null])));
  };
  if (await git.isAncestor(shared, from.tip))
    return git.plainCommit(await merge(shared, head, from.tip), [head, from.tip], `Merge ${from.name}`);

  // As `git pull --rebase` would.
  let tip = from.tip;
  for (const line of await git.lines([
    'rev-list',
    '--reverse',
    '--first-parent',
    '--parents',
    head,
    '--not',
    shared,
    tip,
    '--',
  ])) {
    const [commit = '', parent = '', ...merged] = line.split(' ');
    const [tree, { author, message }] = [await merge(parent, tip, commit), await describe(git, commit)];
    const others = [];
    for (const one of merged) if (!(await git.isAncestor(shared, one))) others.push(one);
    if (others.length > 0 || tree !== (await git.treeOf(tip)))
      tip = await git.with(author).plainCommit(tree, [tip, ...others], message);
  }
  return tip;
}
