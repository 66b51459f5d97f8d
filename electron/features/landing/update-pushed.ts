// Anybody may run `git push` on a branch that has been pushed. So an update commits nothing there that was not committed,
// and keeps no commit that a force-push has dropped.
import { listPaths, type BytePath } from '../../base/byte-paths';
import type { UserGit } from '../../git';
import { isPublished } from '../../worktrees';
import type { LandingContext } from './work/context';
import { describe } from './commits/own-commits';
import { settleAsIn } from './repository/settled-parts';
import { defaultBranch, type Branch } from './target/target';
import { diffTrees, mergeTrees } from './repository/trees';

interface Update {
  head: string;
  from: Branch;
  /** The last commit that both have had. */
  shared: string;
  /** The worktree once it is updated, which settles what the commits alone conflict in. */
  result: string;
}

/** Whether the session's branch is on a remote. */
export async function hasPushed({ git, session: { row }, landings }: LandingContext): Promise<boolean> {
  if (!row.branch) return false;
  return (
    landings.some(({ pushed }) => pushed) || isPublished(git, row.branch, defaultBranch(row, landings), row.baseCommit)
  );
}

/** How conflict markers can be left in a worktree. */
type Marking =
  /** The commits conflict, so their merge stays open, with this tree in the index. */
  | { index: string }
  /** Only uncommitted work conflicts, as after `git stash pop`. */
  | { index: null }
  | { obstacle: string };

/** `work` is the worktree before the update, which has `conflicts` with the other branch. */
export async function planMarkers(
  git: UserGit,
  { head, from, shared }: Omit<Update, 'result'>,
  { work, staged }: Record<'work' | 'staged', string>,
  conflicts: BytePath[],
): Promise<Marking> {
  if (await git.isAncestor(head, from.tip)) return { index: null };
  const committed = await mergeTrees(git, shared, head, from.tip);
  if (committed.conflicts.length === 0) return { index: null };
  if (!(await git.isAncestor(shared, from.tip))) {
    return { obstacle: `An open merge would bring back the commits that a force-push took off ${from.name}.` };
  }
  // As `git merge` does. An abort destroys what is staged or in conflict, and fails on other work in a merged file.
  const changedIn = async (tree: string) => (await diffTrees(git, head, tree)).map(({ path }) => path);
  const merged = new Set([...conflicts, ...committed.conflicts, ...(await changedIn(committed.tree))]);
  const dirty = (await changedIn(work)).filter((path) => merged.has(path));
  const inTheWay = [...new Set([...dirty, ...(await changedIn(staged || head))])];
  if (inTheWay.length === 0) return { index: committed.tree };
  return {
    obstacle: `Markers need the changes to ${listPaths(inTheWay)} committed first, or stashed, since aborting the merge could not give them back. Turnwise commits nothing for you on a branch that has been pushed.`,
  };
}

/** The commit that the session's branch moves to. */
export async function updatedCommit(git: UserGit, { head, from, shared, result }: Update): Promise<string> {
  if (await git.isAncestor(head, from.tip)) return from.tip;
  const merge = async (base: string, ours: string, theirs: string) =>
    settleAsIn(git, await mergeTrees(git, base, ours, theirs), result);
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
